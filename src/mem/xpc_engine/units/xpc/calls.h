/* XPC's kernel calls, in the form of core/calls.h. */

#ifndef XPC_UNITS_XPC_CALLS_H
#define XPC_UNITS_XPC_CALLS_H

#include "mem/xpc_engine/units/xpc/abi.h"

#define XPC_CALLS(CALL)                          \
    CALL(SELF, self, Thread)                     \
    CALL(PROCESS, process, Thread)               \
    CALL(THREAD_OF, thread_of, Thread)           \
    CALL(CREATE_THREAD, create_thread, AllCores) \
    CALL(REGISTER, register, AllCores)           \
    CALL(UNREGISTER, unregister, AllCores)       \
    CALL(PUBLISH, publish, AllCores)             \
    CALL(LOOKUP, lookup, AllCores)               \
    CALL(GRANT, grant, AllCores)                 \
    CALL(REVOKE, revoke, AllCores)               \
    CALL(RELAY_ALLOC, relay_alloc, AllCores)     \
    CALL(RELAY_FREE, relay_free, AllCores)       \
    CALL(RELAY_PROTECT, relay_protect, AllCores) \
    CALL(RELAY_SLOT, relay_slot, AllCores)       \
    CALL(TIMEOUT, timeout, Thread)               \
    CALL(MISSED_SEGMENT, missed_segment, AllCores)

#define XPC_LINUX_CALLS(CALL)                \
    CALL(RELAY_SHARE, relay_share, AllCores) \
    CALL(RELAY_GIVE, relay_give, AllCores)   \
    CALL(RELAY_TAKE, relay_take, AllCores)

#endif /* XPC_UNITS_XPC_CALLS_H */
