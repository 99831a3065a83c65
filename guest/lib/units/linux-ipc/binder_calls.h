/* The calls of xpc/binder.h. `xpc run` links libbinder in for them. */

#ifndef XPC_LIB_LINUX_BINDER_CALLS_H
#define XPC_LIB_LINUX_BINDER_CALLS_H

#include "xpc/binder.h"

struct binder_calls
{
    struct parcel *(*obtain)(size_t bytes, size_t reply_bytes,
                             size_t shared_bytes);
    void (*recycle)(struct parcel *parcel);
    int (*transact)(struct binder *binder, uint32_t code, struct parcel *data,
                    struct parcel *reply);
    void *(*write)(struct parcel *parcel, size_t length);
    const void *(*read)(struct parcel *parcel, size_t length);
};

/* Null in a program that is linked for another mechanism. */
extern const struct binder_calls libbinder_calls __attribute__((weak));

#endif /* XPC_LIB_LINUX_BINDER_CALLS_H */
