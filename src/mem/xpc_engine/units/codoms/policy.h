/* The rules of handles to domains. See core/policy.h. */

#ifndef XPC_UNITS_CODOMS_POLICY_H
#define XPC_UNITS_CODOMS_POLICY_H

#include "mem/xpc_engine/core/policy.h"
#include "mem/xpc_engine/units/codoms/abi.h"

#define CODOMS_HANDLES_MAX 0x100000
#define CODOMS_DEFAULT_HANDLE 1

/* For a copy of a handle, or with CODOMS_OWNER for a change to its domain. */
static inline long
codoms_may_use(bool exists, xpc_word held, xpc_word wanted)
{
    return xpc_may_act_as_owner(exists, wanted <= held);
}

/* What a grant gives, by the permission of the handle to its target. */
static inline xpc_word
codoms_granted_right(xpc_word held)
{
    return held < CODOMS_WRITE ? held : CODOMS_WRITE;
}

static inline long
codoms_may_move_pages(xpc_word start, xpc_word size, bool user_address)
{
    return start % XPC_PAGE_BYTES || !size || size > XPC_BUFFER_MAX ||
                   !user_address
               ? XPC_EINVAL
               : XPC_OK;
}

/* Whether a system call is one of the unit's that only the code of a process's
 * default domain may make. Those act for the whole process. */
static inline bool
codoms_is_for_default_domain(xpc_word number)
{
    const xpc_word call = number - XPC_SYS_BASE;
    return call >= XPC_SYS_DOM_CREATE && call <= XPC_SYS_HANDLE_FROM_FILE &&
           call != XPC_SYS_DIPC_ERROR && call != XPC_SYS_DIPC_TIMEOUT &&
           call != XPC_SYS_DIPC_VISIT;
}

#endif /* XPC_UNITS_CODOMS_POLICY_H */
