/*
 * Binder's transact and onTransact, under Linux. The mechanism `binder` sends
 * transactions through the kernel's driver, and `binder-xpc` makes an xcall
 * with the parcels in a relay segment. Any failure ends the program.
 */

#ifndef XPC_BINDER_H
#define XPC_BINDER_H

#include "xpc/ipc.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The driver maps at most 4 MiB for each receiver. */
#define PARCEL_MAX_BYTES ((4 << 20) - 4096)

/* Items are padded to 8 bytes. One that was received cannot be written. */
struct parcel
{
    char *data;
    size_t size, capacity, position;
    /*
     * Memory that goes with the parcel, as ashmem does. What a service gets
     * is read-only, and the caller cannot change it during the transaction.
     */
    void *shared;
    size_t shared_size;
};

/* Returns a status for the caller. Callers on other cores overlap. */
typedef int binder_on_transact(uint32_t code, struct parcel *data,
                               struct parcel *reply);

/* As IPC_SERVICE. With no handler, its state is its onTransact. */
#define BINDER_SERVICE(name, on_transact)               \
    static void *binder_setup_##name(unsigned instance) \
    {                                                   \
        binder_on_transact *const typed = on_transact;  \
        return (void *)typed;                           \
    }                                                   \
    IPC_SERVICE(name, binder_setup_##name, NULL)

struct binder;

/* After ipc_start. It waits for the service. */
struct binder *binder_get_service(const char *name);

/*
 * An empty parcel with room for `bytes`, for a reply of `reply_bytes`, and
 * with `shared_bytes` of shared memory. Under binder-xpc a client's thread
 * has one relay segment, so it may hold only one parcel at a time.
 */
struct parcel *parcel_obtain(size_t bytes, size_t reply_bytes,
                             size_t shared_bytes);
void parcel_recycle(struct parcel *parcel);

/*
 * `data` is from parcel_obtain, and is empty again afterwards. `reply` is
 * valid until the thread's next transaction. Returns onTransact's status.
 */
int binder_transact(struct binder *binder, uint32_t code, struct parcel *data,
                    struct parcel *reply);

__attribute__((noreturn, cold)) void parcel_overrun(const char *doing);

/* These two give the place of the next item, for the caller to fill or use. */
static inline void *
parcel_write_in_place(struct parcel *parcel, size_t length)
{
    const size_t at = parcel->size;
    if (at > parcel->capacity || length > parcel->capacity - at)
        parcel_overrun("write");
    parcel->size += (length + 7) & ~(size_t)7;
    return parcel->data + at;
}

static inline const void *
parcel_read_in_place(struct parcel *parcel, size_t length)
{
    const size_t at = parcel->position;
    if (at > parcel->size || length > parcel->size - at)
        parcel_overrun("read");
    parcel->position += (length + 7) & ~(size_t)7;
    return parcel->data + at;
}

static inline void
parcel_write_int64(struct parcel *parcel, int64_t value)
{
    *(int64_t *)parcel_write_in_place(parcel, sizeof(value)) = value;
}

static inline int64_t
parcel_read_int64(struct parcel *parcel)
{
    return *(const int64_t *)parcel_read_in_place(parcel, sizeof(int64_t));
}

#ifdef __cplusplus
}
#endif

#endif /* XPC_BINDER_H */
