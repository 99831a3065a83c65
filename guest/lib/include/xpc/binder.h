/*
 * Android's libbinder for C programs, under Linux. The mechanism `binder`
 * sends transactions through the kernel's driver, and `binder-xpc` makes an
 * xcall with the parcels in a relay segment. `ashmem-xpc` uses the driver, and
 * a relay segment for shared memory. Any failure ends the program.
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
    /* The android::Parcel that holds the items. */
    void *own;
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

/* These two give the place of the next item, for the caller to fill or use. */
void *parcel_write_in_place(struct parcel *parcel, size_t length);
const void *parcel_read_in_place(struct parcel *parcel, size_t length);

void parcel_write_int64(struct parcel *parcel, int64_t value);
int64_t parcel_read_int64(struct parcel *parcel);

#ifdef __cplusplus
}
#endif

#endif /* XPC_BINDER_H */
