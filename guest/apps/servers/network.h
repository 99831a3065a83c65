/*
 * The service "network": lwIP over the service "loopback". It holds both ends
 * of one TCP connection. A failure is one of lwIP's negative errors.
 */

#ifndef XPC_APPS_NETWORK_H
#define XPC_APPS_NETWORK_H

#include "xpc/ipc.h"

enum network_op
{
    NETWORK_CONNECT,
    /* Takes the whole message, or none of it. Gives 0. */
    NETWORK_SEND,
    /* Gives the bytes received, which are 0 only if none is on its way. */
    NETWORK_RECEIVE,
    /* With either, for the way from the end that accepted to the other. */
    NETWORK_BACK = 4,
};

/* All of `length` bytes, which must be on their way. */
static inline void
network_receive(struct ipc_port *port, long way, char *data, size_t length)
{
    for (long got; length; data += got, length -= got) {
        got = ipc_request(port, NETWORK_RECEIVE | way, data, 0, length);
        if (got <= 0)
            xpc_fail("tcp: the connection has stalled");
    }
}

static inline void
network_send(struct ipc_port *port, long way, char *data, size_t length)
{
    const long error =
        ipc_request(port, NETWORK_SEND | way, data, length, length);
    if (error)
        xpc_fail("tcp: sending gave lwIP's error %ld", error);
}

#endif /* XPC_APPS_NETWORK_H */
