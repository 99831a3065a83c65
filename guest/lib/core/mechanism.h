/* What a mechanism supplies to be a back end of ipc.h. */

#ifndef XPC_LIB_MECHANISM_H
#define XPC_LIB_MECHANISM_H

#include "xpc/ipc.h"

#include <xpc/measure.h>
#include <xpc/xpc.h>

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
    /* NULL where ordinary memory is as fast as any. */
    struct ipc_workspace (*workspace)(size_t size);
};

/*
 * Adds a back end: the members of struct ipc_mechanism, in order. Its ports'
 * functions go in an XPC_TIMED.
 */
#define IPC_MECHANISM(identifier, ...)                                   \
    __attribute__((used, retain, section("xpc_mechanisms"), aligned(8))) \
    const struct ipc_mechanism ipc_##identifier##_mechanism = {__VA_ARGS__}

extern const struct ipc_mechanism ipc_call_mechanism;

/* Whether this process is a service's. */
extern int ipc_serving;

/* Whether this process has called ipc_trust_peers. */
extern int ipc_trusting;

/* Whether a connection under XPC puts its entry in the engine cache. */
extern int ipc_prefetching;

/* The bytes of a request's reply, given its handler's result. */
static inline size_t
ipc_reply_bytes(long result, size_t room)
{
    return result <= 0 ? 0 : (size_t)result < room ? (size_t)result : room;
}

/* Zeroed memory on cache lines of its own. Failing ends the program. */
void *ipc_allocate(size_t size);
void ipc_release(void *memory);

/* A `buffer` in ordinary memory. */
void *ipc_private_buffer(size_t size);

/* Its cycles count as message transfer. */
void ipc_copy(char *__restrict to, const char *__restrict from, size_t length);

/*
 * Ends the program. But a server whose own caller may be the cause, by leaving
 * it no room or a bad message, only fails that call.
 */
__attribute__((noreturn, cold)) void ipc_call_failed(long status);

/* An XPC_E code ends the program. */
static inline long
ipc_checked(long result, const char *doing)
{
    if (result < 0)
        xpc_fail("ipc: %s: %s", doing, xpc_strerror(result));
    return result;
}

#endif /* XPC_LIB_MECHANISM_H */
