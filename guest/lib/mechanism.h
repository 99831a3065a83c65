/* What a mechanism supplies to be a back end of ipc.h. */

#ifndef XPC_LIB_MECHANISM_H
#define XPC_LIB_MECHANISM_H

#include "xpc/ipc.h"

/* One instance of a service, in the process that hosts it. */
struct ipc_server
{
    const struct ipc_service *service;
    void *state;
};

struct ipc_mechanism
{
    const char *name;
    /* Make a server reachable by a name, and serve for ever. */
    void (*serve)(const char *name, const struct ipc_server *server);
    /* Wait for that name. `local` is set only if there is no `serve`. */
    struct ipc_port *(*connect)(const char *name,
                                const struct ipc_server *local);
    void *(*buffer)(size_t size);
};

extern const struct ipc_mechanism ipc_call_mechanism, ipc_xpc_mechanism;

/* Zeroed memory on cache lines of its own. Failing ends the program. */
void *ipc_allocate(size_t size);

#endif /* XPC_LIB_MECHANISM_H */
