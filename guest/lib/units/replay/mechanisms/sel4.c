/*
 * seL4's Call and ReplyRecv. Each traps, and pays for the kernel's recorded
 * path. A short message travels in registers, and any other through memory
 * that the calling thread shares with the server. Up to XPC_IPC_BUFFER_BYTES
 * that stands for both IPC buffers, and the slow path has the copy between
 * them.
 */

#include "units/replay/endpoint.h"

/* Little to send takes the fastpath, as a long message's address does. */
XPC_TRAMPOLINE static long
send_shared(long endpoint, long op, void *message, size_t sent, size_t room,
            int whole)
{
    const struct ipc_extent extent = {sent, room, whole};
    char *const carrier = shared_buffer(endpoint, room);
    ipc_copy_in(carrier, message, extent);
    const size_t length =
        sent > XPC_REGISTER_BYTES ? sent : XPC_IPC_BUFFER_BYTES + 1;
    struct message m =
        in_memory(info_for(endpoint, length), op, carrier, extent);
    exchange(XPC_SYS_CALL, &m);
    ipc_copy_out(message, carrier, extent, m.label);
    return m.label;
}

static inline __attribute__((always_inline)) long
send(struct ipc_port *base, long op, void *message, struct ipc_extent extent)
{
    const long endpoint = ((struct port *)base)->endpoint;
    if (extent.room > XPC_REGISTER_BYTES)
        return send_shared(endpoint, op, message, extent.sent, extent.room,
                           extent.whole);
    struct message m = {info_for(endpoint, extent.room), op};
    ipc_copy_in(m.words, message, extent);
    exchange(XPC_SYS_CALL, &m);
    ipc_copy_out(message, m.words, extent, m.label);
    return m.label;
}

XPC_TRAMPOLINE static long
call(struct ipc_port *base, long op, void *message, size_t length)
{
    if (length)
        return send(base, op, message, ipc_whole(length));
    struct message m = {((struct port *)base)->endpoint, op};
    exchange(XPC_SYS_CALL, &m);
    return m.label;
}

XPC_TRAMPOLINE static long
request(struct ipc_port *port, long op, void *message, size_t sent,
        size_t room)
{
    return send(port, op, message, ipc_part(sent, room));
}

XPC_TRAMPOLINE static void *
receive(void *given)
{
    const struct ipc_server *const served = ((struct receiver *)given)->server;
    const long served_endpoint = ((struct receiver *)given)->endpoint;
    long (*const handle)(void *, long, void *, size_t) =
        served->service->handle;
    void *const state = served->state;
    const int twice = ipc_copies_twice() || xpc_param("sel4.copies", 1) == 2;
    for (struct message m = {served_endpoint};;) {
        exchange(XPC_SYS_REPLY_RECV, &m);
        const size_t length = (size_t)m.info >> XPC_ENDPOINT_BITS;
        if (length <= XPC_REGISTER_BYTES) {
            m.label = handle(state, m.label, m.words, length);
            continue;
        }
        void *const carrier = (void *)m.words[XPC_WORD_ADDRESS];
        const struct ipc_extent extent = extent_of(&m);
        m.label = twice && extent.room > XPC_IPC_BUFFER_BYTES
                      ? ipc_handle_copy(served, m.label, carrier, extent.sent,
                                        extent.room, extent.whole)
                      : handle(state, m.label, carrier, extent.room);
        m.info = info_for(served_endpoint, ipc_bytes_back(extent, m.label));
    }
}

static void
serve(const char *name, const struct ipc_server *server)
{
    endpoint_serve(name, server, receive);
}

static struct ipc_port *
connect(const char *name, const struct ipc_server *local)
{
    return endpoint_connect(name, (struct ipc_port){call, request});
}

IPC_MECHANISM(sel4, "sel4", serve, connect, ipc_private_buffer);
XPC_TIMED(call, request);
