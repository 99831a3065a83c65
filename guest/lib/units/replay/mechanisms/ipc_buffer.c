/*
 * Any recorded kernel that copies between two threads' IPC buffers, as L4's
 * do. Memory that both sides share stands for the two, and the recorded path
 * has the copy. Of a longer message in that memory, only the address is sent.
 */

#include "units/replay/endpoint.h"

static size_t longest;

static inline long
info_of(long endpoint, size_t bytes)
{
    return info_for(endpoint, bytes > longest ? sizeof(void *) : bytes);
}

static inline __attribute__((always_inline)) long
send(long endpoint, long op, void *message, struct ipc_extent extent)
{
    char *const carrier =
        extent.room ? shared_buffer(endpoint, extent.room) : NULL;
    ipc_copy_in(carrier, message, extent);
    struct message m =
        in_memory(info_of(endpoint, extent.sent), op, carrier, extent);
    exchange(XPC_SYS_CALL, &m);
    ipc_copy_out(message, carrier, extent, m.label);
    return m.label;
}

XPC_TRAMPOLINE static long
call(struct ipc_port *port, long op, void *message, size_t length)
{
    return send(((struct port *)port)->endpoint, op, message,
                ipc_whole(length));
}

XPC_TRAMPOLINE static long
request(struct ipc_port *port, long op, void *message, size_t sent,
        size_t room)
{
    return send(((struct port *)port)->endpoint, op, message,
                ipc_part(sent, room));
}

XPC_TRAMPOLINE static void *
receive(void *given)
{
    const struct receiver own = *(struct receiver *)given;
    const int twice = ipc_copies_twice();
    for (struct message m = {own.endpoint};;) {
        exchange(XPC_SYS_REPLY_RECV, &m);
        void *const carrier = (void *)m.words[XPC_WORD_ADDRESS];
        const struct ipc_extent extent = extent_of(&m);
        m.label = twice && extent.room > longest
                      ? ipc_handle_copy(own.server, m.label, carrier,
                                        extent.sent, extent.room, extent.whole)
                      : own.server->service->handle(own.server->state, m.label,
                                                    carrier, extent.room);
        m.info = info_of(own.endpoint, ipc_bytes_back(extent, m.label));
    }
}

static void
serve(const char *name, const struct ipc_server *server)
{
    longest = xpc_param("longest", 0);
    endpoint_serve(name, server, receive);
}

static struct ipc_port *
connect(const char *name, const struct ipc_server *local)
{
    longest = xpc_param("longest", 0);
    return endpoint_connect(name, (struct ipc_port){call, request});
}

IPC_MECHANISM(ipc_buffer, "ipc-buffer", serve, connect, ipc_private_buffer);
XPC_TIMED(call, request);
