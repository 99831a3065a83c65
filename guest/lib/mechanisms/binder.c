/*
 * ipc.h over Binder's transact, by either transport. A message is marshalled
 * as an `inout` array: into the parcel, from there to the reply, where the
 * handler works on it, and out again.
 */

#include <stdatomic.h>

#include "linux/binder_transport.h"

#define MAX_OVERLAPPING_CALLS 64

enum code
{
    IPC_CALL = 1,
    IPC_REQUEST
};

/* The start of a parcel, and of its reply. */
struct envelope
{
    long word;
    uint32_t bytes, room;
};

struct holder
{
    _Alignas(64) atomic_int taken;
    struct parcel *parcel;
    size_t room;
};

XPC_TRAMPOLINE int
binder_dispatch(const struct ipc_server *server, uint32_t code,
                struct parcel *data, struct parcel *reply)
{
    if (!server->service->handle)
        return ((binder_on_transact *)server->state)(code, data, reply);
    const struct envelope in =
        *(const struct envelope *)parcel_read_in_place(data, sizeof(in));
    if (in.bytes > in.room)
        return XPC_EINVAL;
    struct envelope *const out = parcel_write_in_place(reply, sizeof(*out));
    const size_t without_message = reply->size;
    char *const message = parcel_write_in_place(reply, in.room);
    if (in.bytes)
        ipc_copy(message, parcel_read_in_place(data, in.bytes), in.bytes);
    out->word =
        server->service->handle(server->state, in.word, message, in.room);
    out->bytes =
        code == IPC_CALL ? in.room : ipc_reply_bytes(out->word, in.room);
    reply->size = without_message;
    parcel_write_in_place(reply, out->bytes);
    return XPC_OK;
}

/* Under XPC a service's overlapping calls share its thread-local storage. */
static inline struct holder *
take_holder(void)
{
    static _Thread_local struct holder own;
    static struct holder pool[MAX_OVERLAPPING_CALLS];
    if (!ipc_serving)
        return &own;
    for (struct holder *at = pool; at < pool + MAX_OVERLAPPING_CALLS; ++at) {
        if (!atomic_exchange_explicit(&at->taken, 1, memory_order_acquire))
            return at;
    }
    xpc_fail("binder: over %d calls at once", MAX_OVERLAPPING_CALLS);
}

/* Nor does malloc lock for those calls, which are no threads of its own. */
static void
enlarge(struct holder *holder, size_t room)
{
    static atomic_flag busy;
    while (ipc_serving && atomic_flag_test_and_set(&busy))
        continue;
    const size_t bytes = sizeof(struct envelope) + room;
    parcel_recycle(holder->parcel);
    holder->parcel = parcel_obtain(bytes, bytes, 0);
    holder->room = room;
    atomic_flag_clear(&busy);
}

XPC_TRAMPOLINE static long
exchange(struct ipc_port *port, long op, void *message, size_t sent,
         size_t room, enum code code)
{
    struct holder *const holder = take_holder();
    if (!holder->parcel || room > holder->room)
        enlarge(holder, room);
    struct parcel *const data = holder->parcel, reply;
    *(struct envelope *)parcel_write_in_place(data, sizeof(struct envelope)) =
        (struct envelope){op, sent, room};
    if (sent)
        ipc_copy(parcel_write_in_place(data, sent), message, sent);
    ipc_checked(binder_transact((struct binder *)port, code, data, &reply),
                "transact");
    const struct envelope back =
        *(const struct envelope *)parcel_read_in_place(&reply, sizeof(back));
    if (back.bytes > room)
        parcel_overrun("read");
    if (back.bytes)
        ipc_copy(message, parcel_read_in_place(&reply, back.bytes),
                 back.bytes);
    atomic_store_explicit(&holder->taken, 0, memory_order_release);
    return back.word;
}

XPC_TRAMPOLINE static long
call(struct ipc_port *port, long op, void *message, size_t length)
{
    return exchange(port, op, message, length, length, IPC_CALL);
}

XPC_TRAMPOLINE static long
request(struct ipc_port *port, long op, void *message, size_t sent,
        size_t room)
{
    return exchange(port, op, message, sent, room, IPC_REQUEST);
}

static const struct binder_transport *
choose_transport(void)
{
    return binder_transport = xpc_param_is("mechanism", "binder")
                                  ? &binder_over_driver
                                  : &binder_over_xpc;
}

static void
serve(const char *name, const struct ipc_server *server)
{
    choose_transport()->serve(name, server);
}

static struct ipc_port *
connect(const char *name, const struct ipc_server *local)
{
    struct binder *const binder = ipc_allocate(sizeof(*binder));
    *binder =
        (struct binder){{call, request}, choose_transport()->connect(name)};
    return &binder->base;
}

IPC_MECHANISM(binder, "binder", serve, connect, ipc_private_buffer);
IPC_MECHANISM(binder_xpc, "binder-xpc", serve, connect, ipc_private_buffer);
