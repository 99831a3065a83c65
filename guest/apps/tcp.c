/* An iteration sends a burst, a buffer at a time, and receives it likewise. */

#include "app.h"
#include "servers/network.h"

#define BURST_BYTES 16384

static struct ipc_port *port;
static char *sent, *received;
static size_t size;
static uint64_t bursts, digest;

static void
move_burst(void)
{
    fill(sent, BURST_BYTES, ++bursts);
    XPC_PHASE("tcp");
    for (size_t done = 0, part; done < BURST_BYTES; done += part) {
        part = least(size, BURST_BYTES - done);
        network_send(port, 0, sent + done, part);
    }
    for (size_t done = 0; done < BURST_BYTES; done += size)
        network_receive(port, 0, received + done,
                        least(size, BURST_BYTES - done));
    XPC_PHASE("");
    if (!is_filled(received, BURST_BYTES, bursts))
        xpc_fail("tcp: wrong data in burst %lu", (unsigned long)bursts);
    digest = hash_bytes(digest, received, BURST_BYTES);
}

int
main(void)
{
    ipc_start();
    port = ipc_connect("network", 0);
    size = xpc_param("size", 1024);
    sent = ipc_buffer((size_t)2 * BURST_BYTES);
    received = sent + BURST_BYTES;
    if (ipc_call(port, NETWORK_CONNECT, NULL, 0) != 0)
        xpc_fail("tcp: cannot connect");
    REPEAT(xpc_param("iterations", 1), move_burst());
    print_digest("tcp", digest);
    return 0;
}
