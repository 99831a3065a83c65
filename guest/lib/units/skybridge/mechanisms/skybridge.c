/* A direct call, with the message in the connection's buffer. */

#include "xpc/skybridge.h"

#include "core/copies.h"

struct lane
{
    int connection, taken;
    char *buffer;
    size_t size;
};

/* Calls that pass through a server on several cores need a lane each. */
struct port
{
    struct ipc_port base;
    size_t count;
    struct lane lanes[];
};

static struct ipc_server served;

static inline __attribute__((always_inline)) long
exchange(struct ipc_port *base, long op, void *message,
         struct ipc_extent extent)
{
    struct port *const port = (struct port *)base;
    struct lane *lane = port->lanes;
    const int shared = port->count > 1;
    while (shared && __atomic_exchange_n(&lane->taken, 1, __ATOMIC_ACQUIRE)) {
        if (++lane == port->lanes + port->count) {
            lane = port->lanes;
            xpc_yield();
        }
    }
    if (extent.room > lane->size) {
        lane->size = ipc_carrier_bytes(extent.room);
        ipc_checked(sky_grow_buffer(lane->connection, lane->size),
                    "share memory");
    }
    ipc_copy_in(lane->buffer, message, extent);
    const struct xpc_reply reply =
        direct_server_call(lane->connection, op, (long)extent.room,
                           (long)extent.sent, extent.whole, 0);
    if (reply.status) {
        __atomic_store_n(&lane->taken, 0, __ATOMIC_RELEASE);
        ipc_call_failed(reply.status);
    }
    ipc_copy_out(message, lane->buffer, extent, reply.value);
    if (shared)
        __atomic_store_n(&lane->taken, 0, __ATOMIC_RELEASE);
    return reply.value;
}

XPC_TRAMPOLINE static long
call(struct ipc_port *port, long op, void *message, size_t length)
{
    return exchange(port, op, message, ipc_whole(length));
}

XPC_TRAMPOLINE static long
request(struct ipc_port *port, long op, void *message, size_t sent,
        size_t room)
{
    return exchange(port, op, message, ipc_part(sent, room));
}

XPC_TRAMPOLINE static long
dispatch(long op, long room, long sent, long whole, long unused, void *buffer)
{
    return served.service->handle(served.state, op, buffer, room);
}

XPC_TRAMPOLINE static long
dispatch_copy(long op, long room, long sent, long whole, long unused,
              void *buffer)
{
    return room ? ipc_handle_copy(&served, op, buffer, sent, room, (int)whole)
                : served.service->handle(served.state, op, buffer, 0);
}

static void
serve(const char *name, const struct ipc_server *server)
{
    served = *server;
    const int id = register_server(
        SKY_CONNECTIONS_MAX, ipc_copies_twice() ? dispatch_copy : dispatch);
    if (id == XPC_EPERM)
        xpc_fail("skybridge: this program has code that can be written, or "
                 "holds bytes of VMFUNC that cannot be rewritten; "
                 "`xpc scan` says why");
    ipc_checked(sky_publish(name, (int)ipc_checked(id, "register")),
                "publish");
    xpc_serve();
}

static struct ipc_port *
connect(const char *name, const struct ipc_server *local)
{
    const int server = (int)ipc_checked(sky_lookup(name), "look up");
    const int in_server = xpc_param("server", UINT64_MAX) != UINT64_MAX;
    const size_t count = in_server ? xpc_param("cores", 1) : 1;
    struct port *const port =
        ipc_allocate(sizeof(*port) + count * sizeof(struct lane));
    *port = (struct port){{call, request}, count};
    for (size_t i = 0; i < count; ++i) {
        const int connection =
            (int)ipc_checked(register_client_to_server(server, 0), "connect");
        port->lanes[i] = (struct lane){connection, 0, sky_buffer(connection)};
    }
    return &port->base;
}

IPC_MECHANISM(skybridge, "skybridge", serve, connect, ipc_private_buffer);
XPC_TIMED(call, request);
