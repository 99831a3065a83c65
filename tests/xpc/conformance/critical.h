/* Work that must not be cut short, for the cases about a time-out's grace. */

#ifndef XPC_TESTS_CRITICAL_H
#define XPC_TESTS_CRITICAL_H

#include "case.h"

/* Under Linux a time-out is late by thousands of cycles. */
#define TURNS (xpc_param_is("mode", "fs") ? 8000 : 1000)

/* And the kernel's own work comes out of the grace. */
static inline void
allow_for_linux(void)
{
    if (xpc_param_is("mode", "fs"))
        CHECK_EQ(xpc_set_grace(XPC_GRACE_MAX), XPC_OK);
}

/* Returns how many have finished. */
static inline long
critical(long turns)
{
    static volatile long begun, finished;
    CHECK_EQ(begun++, finished);
    for (volatile long i = 0; i < turns; ++i)
        ;
    return ++finished;
}

#endif /* XPC_TESTS_CRITICAL_H */
