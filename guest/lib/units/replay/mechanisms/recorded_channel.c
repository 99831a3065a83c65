/*
 * Any recorded kernel that copies from the sender's own memory and into the
 * receiver's, as Zircon does. The recorded path has those copies, and the
 * bytes themselves move at no cost. A message that is too long for one path
 * pays a round trip for each further part.
 */

#include <sys/mman.h>

#include "units/replay/endpoint.h"

/* In place of `whole`: a further part. The label is the length of its reply.
 */
#define PART 2

static size_t longest;

/* The length of the part that the call itself takes. */
static inline size_t
last_part(size_t bytes)
{
    return bytes > longest ? (bytes - 1) % longest + 1 : bytes;
}

XPC_TRAMPOLINE __attribute__((noinline)) static void
pay_for_parts(long endpoint, size_t bytes, int back)
{
    for (; bytes > longest; bytes -= longest) {
        struct message m = {info_for(endpoint, back ? 0 : longest),
                            back ? (long)longest : 0,
                            {[XPC_WORD_WHOLE] = PART}};
        exchange(XPC_SYS_CALL, &m);
    }
}

static inline __attribute__((always_inline)) long
send(long endpoint, long op, void *message, struct ipc_extent extent)
{
    if (extent.room > XPC_BUFFER_MAX)
        ipc_call_failed(XPC_EINVAL);
    if (extent.sent > longest)
        pay_for_parts(endpoint, extent.sent, 0);
    struct message m = in_memory(info_for(endpoint, last_part(extent.sent)),
                                 op, message, extent);
    exchange(XPC_SYS_CALL, &m);
    if ((size_t)m.words[XPC_WORD_SENT] > longest)
        pay_for_parts(endpoint, m.words[XPC_WORD_SENT], 1);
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
    void *const inbox =
        mmap(NULL, XPC_BUFFER_MAX, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (inbox == MAP_FAILED)
        xpc_fail("ipc: no room for a server's messages");
    for (long result = 0, length = 0, back = 0;;) {
        struct message m = in_memory(info_for(own.endpoint, length), result,
                                     inbox, ipc_part(back, XPC_BUFFER_MAX));
        exchange(XPC_SYS_REPLY_RECV, &m);
        const struct ipc_extent extent = extent_of(&m);
        if (extent.whole == PART) {
            length = m.label;
            back = 0;
            continue;
        }
        result = own.server->service->handle(own.server->state, m.label, inbox,
                                             extent.room);
        back = (long)ipc_bytes_back(extent, result);
        length = (long)last_part(back);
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

IPC_MECHANISM(channel, "channel", serve, connect, ipc_private_buffer);
XPC_TIMED(call, request);
