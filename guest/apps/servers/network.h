/*
 * The service "network": lwIP over the service "loopback". It holds both ends
 * of one TCP connection. A failure is one of lwIP's negative errors.
 */

#ifndef XPC_APPS_NETWORK_H
#define XPC_APPS_NETWORK_H

enum network_op
{
    NETWORK_CONNECT,
    /* Takes the whole message, or none of it. Gives 0. */
    NETWORK_SEND,
    /* Gives the bytes received, which are 0 only if none is on its way. */
    NETWORK_RECEIVE,
};

#endif /* XPC_APPS_NETWORK_H */
