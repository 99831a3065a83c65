/*
 * Calls to a service over whichever mechanism the run has chosen. A program
 * holds its client and its services. `xpc run` starts one more process of it
 * for each service that the mechanism keeps apart.
 */

#ifndef XPC_IPC_H
#define XPC_IPC_H

#include "xpc/measure.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ipc_service
{
    const char *name;
    /* Runs once for each instance, and returns its state. May be NULL. */
    void *(*setup)(unsigned instance);
    /* May change the message in place. Callers on other cores overlap. */
    long (*handle)(void *state, long op, void *message, size_t length);
};

#define IPC_SERVICE(name, setup, handle)                                    \
    __attribute__((                                                         \
        used, retain, section("xpc_services"),                              \
        aligned(8))) static const struct ipc_service ipc_service_##name = { \
        #name, setup, handle}

/* One thread's connection. A service's own belong to its setup. */
struct ipc_port
{
    long (*call)(struct ipc_port *port, long op, void *message, size_t length);
};

/* First in main. In a service's process, it never returns. */
void ipc_start(void);

/* How many instances of each service there are. */
unsigned ipc_instances(void);

struct ipc_port *ipc_connect(const char *service, unsigned instance);

/*
 * The client thread's message buffer, in place of any earlier one. Messages
 * inside it, or inside the one that a handler was given, travel by the
 * mechanism's fastest route. Any other memory works too, but may be copied.
 */
void *ipc_buffer(size_t size);

/* Returns what the handler did. A call that fails ends the program. */
static inline long
ipc_call(struct ipc_port *port, long op, void *message, size_t length)
{
    return port->call(port, op, message, length);
}

#ifdef __cplusplus
}
#endif

#endif /* XPC_IPC_H */
