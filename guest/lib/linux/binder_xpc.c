/*
 * A transaction as one call of the mechanism `xpc`. Its message holds a
 * header, the parcel, room for the reply and the shared memory. A client has
 * that in its relay segment, so nothing is copied. A service's segment is its
 * caller's, so the parcels that it sends on are copied into another.
 */

#include <stdlib.h>

#include "binder_transport.h"

extern const struct ipc_mechanism ipc_xpc_mechanism;

struct header
{
    uint32_t size, capacity, reply_size, reply_capacity;
};

_Static_assert(sizeof(struct header) <= PARCEL_HEADROOM, "no room for it");

static _Thread_local int segment_taken;

static inline size_t
shared_offset(size_t capacity, size_t reply_capacity)
{
    return PARCEL_HEADROOM + capacity + reply_capacity;
}

static void
allocate(struct own_parcel *own)
{
    struct parcel *const parcel = &own->parcel;
    const size_t offset = shared_offset(parcel->capacity, own->reply_capacity);
    const size_t bytes = offset + parcel->shared_size;
    if (!ipc_serving && segment_taken++)
        xpc_fail("binder-xpc: a thread may hold only one parcel at a time");
    char *const message =
        ipc_serving ? ipc_allocate(bytes) : ipc_xpc_mechanism.buffer(bytes);
    parcel->data = message + PARCEL_HEADROOM;
    parcel->shared = parcel->shared_size ? message + offset : NULL;
}

/* A segment stays until the thread's next replaces it. */
static void
release(struct own_parcel *own)
{
    if (ipc_serving)
        free(own->parcel.data - PARCEL_HEADROOM);
    else
        segment_taken = 0;
}

XPC_TRAMPOLINE static int
transact(struct ipc_port *carrier, uint32_t code, struct own_parcel *own,
         struct parcel *reply)
{
    const struct parcel *const data = &own->parcel;
    struct header *const header = (void *)(data->data - PARCEL_HEADROOM);
    *header =
        (struct header){data->size, data->capacity, 0, own->reply_capacity};
    const int status =
        (int)ipc_call(carrier, code, header,
                      shared_offset(data->capacity, own->reply_capacity) +
                          data->shared_size);
    if (header->reply_size > own->reply_capacity)
        parcel_overrun("read");
    *reply = (struct parcel){data->data + data->capacity, header->reply_size};
    return status;
}

/* `length` comes from the engine, and the header from the caller. */
XPC_TRAMPOLINE static long
unpack(void *server, long code, void *message, size_t length)
{
    struct header *const header = message;
    if (length < PARCEL_HEADROOM || header->size > header->capacity)
        return XPC_EINVAL;
    const size_t offset =
        shared_offset(header->capacity, header->reply_capacity);
    if (offset > length)
        return XPC_EINVAL;
    struct parcel data = {(char *)message + PARCEL_HEADROOM, header->size,
                          .shared = offset < length ? message + offset : NULL,
                          .shared_size = length - offset};
    struct parcel reply = {data.data + header->capacity, 0,
                           header->reply_capacity};
    const int status = binder_dispatch(server, code, &data, &reply);
    header->reply_size = reply.size;
    return status;
}

static void
serve(const char *name, const struct ipc_server *server)
{
    static const struct ipc_service unpacker = {.handle = unpack};
    const struct ipc_server outer = {&unpacker, (void *)server};
    ipc_xpc_mechanism.serve(name, &outer);
}

static struct ipc_port *
connect(const char *name)
{
    return ipc_xpc_mechanism.connect(name, NULL);
}

const struct binder_transport binder_over_xpc = {serve, connect, allocate,
                                                 release, transact};
