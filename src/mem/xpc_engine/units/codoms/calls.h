/* The kernel calls of CODOMs and dIPC, in the form of core/calls.h. */

#ifndef XPC_UNITS_CODOMS_CALLS_H
#define XPC_UNITS_CODOMS_CALLS_H

#include "mem/xpc_engine/units/codoms/abi.h"

#define CODOMS_CALLS(CALL)                         \
    CALL(DOM_DEFAULT, dom_default, Thread)         \
    CALL(DOM_CREATE, dom_create, AllCores)         \
    CALL(DOM_COPY, dom_copy, AllCores)             \
    CALL(DOM_REMAP, dom_remap, AllCores)           \
    CALL(GRANT_CREATE, grant_create, AllCores)     \
    CALL(GRANT_REVOKE, grant_revoke, AllCores)     \
    CALL(ENTRY_REGISTER, entry_register, AllCores) \
    CALL(ENTRY_REQUEST, entry_request, AllCores)   \
    CALL(DIPC_ERROR, dipc_error, Thread)           \
    CALL(DIPC_TIMEOUT, dipc_timeout, Thread)       \
    CALL(DIPC_MANAGE, dipc_manage, AllCores)       \
    CALL(DIPC_VISIT, dipc_visit, AllCores)

#define CODOMS_EMULATED_CALLS(CALL)                \
    CALL(HANDLE_PUBLISH, handle_publish, AllCores) \
    CALL(HANDLE_RESOLVE, handle_resolve, AllCores)

#define CODOMS_LINUX_CALLS(CALL)                   \
    CALL(DIPC_GUEST, dipc_guest, AllCores)         \
    CALL(HANDLE_TO_FILE, handle_to_file, AllCores) \
    CALL(HANDLE_FROM_FILE, handle_from_file, AllCores)

#endif /* XPC_UNITS_CODOMS_CALLS_H */
