/* The service "loopback": a network device that receives what it transmits. */

#ifndef XPC_APPS_LOOPBACK_H
#define XPC_APPS_LOOPBACK_H

#define LOOPBACK_MTU 1500

enum loopback_op
{
    LOOPBACK_TRANSMIT,
    /* Gives the length of the oldest packet, or 0 if there is none. */
    LOOPBACK_RECEIVE,
};

#endif /* XPC_APPS_LOOPBACK_H */
