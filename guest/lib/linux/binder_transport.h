/* What carries the transactions of xpc/binder.h. */

#ifndef XPC_LIB_LINUX_BINDER_TRANSPORT_H
#define XPC_LIB_LINUX_BINDER_TRANSPORT_H

#include "mechanism.h"
#include "shared.h"
#include "xpc/binder.h"

/* A transport may use this much just ahead of a parcel's data. */
#define PARCEL_HEADROOM 64

/* What parcel_obtain gives. */
struct own_parcel
{
    struct parcel parcel;
    size_t reply_capacity;
    struct shared ashmem;
};

struct binder
{
    struct ipc_port base;
    struct ipc_port *carrier;
};

struct binder_transport
{
    /* Hands each transaction to binder_dispatch. */
    void (*serve)(const char *name, const struct ipc_server *server);
    struct ipc_port *(*connect)(const char *name);
    /* Sets `data` and `shared`, given the sizes. */
    void (*allocate)(struct own_parcel *own);
    void (*release)(struct own_parcel *own);
    int (*transact)(struct ipc_port *carrier, uint32_t code,
                    struct own_parcel *data, struct parcel *reply);
};

extern const struct binder_transport binder_over_driver, binder_over_xpc;

/* That of the run, once this process has connected or serves. */
extern const struct binder_transport *binder_transport;

/* Calls a BINDER_SERVICE's onTransact, or an IPC_SERVICE's handler. */
int binder_dispatch(const struct ipc_server *server, uint32_t code,
                    struct parcel *data, struct parcel *reply);

#endif /* XPC_LIB_LINUX_BINDER_TRANSPORT_H */
