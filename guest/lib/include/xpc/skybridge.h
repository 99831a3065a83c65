/*
 * SkyBridge, on x86-64. A function that fails returns a negative XPC_E code.
 * A process is refused with XPC_EPERM if its code holds VMFUNC's bytes, or
 * could come to hold them unseen.
 */

#ifndef XPC_SKYBRIDGE_H
#define XPC_SKYBRIDGE_H

#include "xpc/xpc.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Runs on its connection's stack. The client can write `buffer` at any time.
 */
typedef long sky_function(long a0, long a1, long a2, long a3, long a4,
                          void *buffer);

/* Returns the server's id. It takes at most so many connections. */
int register_server(unsigned connections, sky_function *function);

/*
 * Returns a connection, with a stack, a key, and a shared buffer of at least
 * so many bytes. It carries one call at a time: those of the thread that made
 * it, or any made from inside a server's function.
 */
int register_client_to_server(int server, size_t buffer_bytes);

void *sky_buffer(int connection);
/* The buffer stays where it is. */
int sky_grow_buffer(int connection, size_t buffer_bytes);

struct xpc_reply direct_server_call(int connection, long a0, long a1, long a2,
                                    long a3, long a4);

/* The same, but it gives XPC_ETIMEOUT if it takes more than so many cycles. */
struct xpc_reply direct_server_call_within(uint64_t cycles, int connection,
                                           long a0, long a1, long a2, long a3,
                                           long a4);

int sky_publish(const char *name, int server);
/* Wait for a name. Returns the server's id. */
int sky_lookup(const char *name);

#ifdef __cplusplus
}
#endif

#endif /* XPC_SKYBRIDGE_H */
