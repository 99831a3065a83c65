/* All that a program has of xpc/binder.h until it is run. */

#include "units/linux-ipc/binder_calls.h"

struct binder *
binder_get_service(const char *name)
{
    if (!&libbinder_calls) {
        xpc_fail("binder: %s needs the mechanism binder, binder-xpc or "
                 "ashmem-xpc",
                 name);
    }
    return (struct binder *)ipc_connect(name, 0);
}

struct parcel *
parcel_obtain(size_t bytes, size_t reply_bytes, size_t shared_bytes)
{
    if (!&libbinder_calls)
        xpc_fail("binder_get_service must come before parcel_obtain");
    return libbinder_calls.obtain(bytes, reply_bytes, shared_bytes);
}

void
parcel_recycle(struct parcel *parcel)
{
    if (parcel)
        libbinder_calls.recycle(parcel);
}

int
binder_transact(struct binder *binder, uint32_t code, struct parcel *data,
                struct parcel *reply)
{
    return libbinder_calls.transact(binder, code, data, reply);
}

void *
parcel_write_in_place(struct parcel *parcel, size_t length)
{
    return libbinder_calls.write(parcel, length);
}

const void *
parcel_read_in_place(struct parcel *parcel, size_t length)
{
    return libbinder_calls.read(parcel, length);
}

void
parcel_write_int64(struct parcel *parcel, int64_t value)
{
    *(int64_t *)libbinder_calls.write(parcel, sizeof(value)) = value;
}

int64_t
parcel_read_int64(struct parcel *parcel)
{
    return *(const int64_t *)libbinder_calls.read(parcel, sizeof(int64_t));
}
