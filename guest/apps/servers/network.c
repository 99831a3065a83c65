#include "network.h"

#include <lwip/init.h>
#include <lwip/ip4.h>
#include <lwip/priv/tcp_priv.h>

#include "../app.h"
#include "loopback.h"

#define PORT 80

static struct ipc_port *device;
static struct netif interface;
static struct end
{
    struct tcp_pcb *pcb;
    struct pbuf *received;
} connecting, accepting;

static err_t
transmit(struct netif *netif, struct pbuf *packet, const ip4_addr_t *to)
{
    if (packet->next || ipc_request(device, LOOPBACK_TRANSMIT, packet->payload,
                                    packet->len, packet->len) != 0)
        xpc_fail("tcp: the device did not take a packet");
    return ERR_OK;
}

/* Take in packets, and those that they give rise to, until there is none. */
static void
poll_device(void)
{
    for (;;) {
        struct pbuf *const packet =
            pbuf_alloc(PBUF_RAW, LOOPBACK_MTU, PBUF_POOL);
        if (!packet || packet->next)
            xpc_fail("tcp: lwIP has no buffer left");
        const long length = ipc_request(device, LOOPBACK_RECEIVE,
                                        packet->payload, 0, LOOPBACK_MTU);
        if (length <= 0) {
            pbuf_free(packet);
            return;
        }
        pbuf_realloc(packet, length);
        ip4_input(packet, &interface);
    }
}

static err_t
on_data(void *argument, struct tcp_pcb *pcb, struct pbuf *data, err_t error)
{
    struct end *const end = argument;
    if (!data)
        xpc_fail("tcp: the connection was closed");
    if (end->received)
        pbuf_cat(end->received, data);
    else
        end->received = data;
    return ERR_OK;
}

static void
adopt(struct end *end, struct tcp_pcb *pcb)
{
    end->pcb = pcb;
    tcp_arg(pcb, end);
    tcp_recv(pcb, on_data);
}

static err_t
on_accept(void *unused, struct tcp_pcb *pcb, err_t error)
{
    adopt(&accepting, pcb);
    return error;
}

static long
open_connection(void)
{
    struct tcp_pcb *const listener = tcp_new();
    struct tcp_pcb *const own = tcp_new();
    if (!listener || !own || tcp_bind(listener, IP_ADDR_ANY, PORT))
        return ERR_MEM;
    tcp_accept(tcp_listen(listener), on_accept);
    adopt(&connecting, own);
    const err_t error = tcp_connect(own, &interface.ip_addr, PORT, NULL);
    poll_device();
    return error ? error : accepting.pcb ? ERR_OK : ERR_CONN;
}

/* Nagle's algorithm gathers small buffers into whole segments. */
static long
send_data(struct tcp_pcb *sender, const void *data, size_t length)
{
    if (length > tcp_sndbuf(sender))
        return ERR_MEM;
    const err_t error = tcp_write(sender, data, length, TCP_WRITE_FLAG_COPY);
    return error ? error : tcp_output(sender);
}

static size_t
waiting(const struct end *end)
{
    return end->received ? end->received->tot_len : 0;
}

/* With nothing else to do, the timer for delayed acknowledgements is due. */
static long
receive_data(struct end *end, void *data, size_t room)
{
    if (waiting(end) < room)
        poll_device();
    if (waiting(end) < room) {
        tcp_fasttmr();
        poll_device();
    }
    const u16_t length = least(waiting(end), room);
    if (length) {
        pbuf_copy_partial(end->received, data, length, 0);
        end->received = pbuf_free_header(end->received, length);
        tcp_recved(end->pcb, length);
    }
    return length;
}

static err_t
describe_interface(struct netif *netif)
{
    netif->output = transmit;
    netif->mtu = LOOPBACK_MTU;
    netif->flags = NETIF_FLAG_LINK_UP;
    return ERR_OK;
}

static void *
network_setup(unsigned instance)
{
    device = ipc_connect("loopback", 0);
    lwip_init();
    ip4_addr_t address, mask;
    IP4_ADDR(&address, 192, 0, 2, 1);
    IP4_ADDR(&mask, 255, 255, 255, 0);
    netif_add(&interface, &address, &mask, IP4_ADDR_ANY4, NULL,
              describe_interface, ip4_input);
    netif_set_up(&interface);
    return NULL;
}

static long
network_handle(void *state, long op, void *message, size_t length)
{
    if (op == NETWORK_CONNECT)
        return connecting.pcb ? ERR_ISCONN : open_connection();
    if (!accepting.pcb)
        return ERR_CONN;
    const int back = (op & NETWORK_BACK) != 0;
    return op & NETWORK_SEND ? send_data((back ? accepting : connecting).pcb,
                                         message, length)
                             : receive_data(back ? &connecting : &accepting,
                                            message, length);
}

IPC_SERVICE(network, network_setup, network_handle);
