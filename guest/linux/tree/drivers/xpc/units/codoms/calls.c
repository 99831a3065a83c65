// SPDX-License-Identifier: GPL-2.0
/* CODOMs' kernel calls. */

#include <mem/xpc_engine/units/codoms/calls.h>

#include "core/calls.h"
#include "units/codoms/hooks.h"

XPC_CALL(dom_default, THREAD)
{
    return codoms_default(thread);
}

XPC_CALL(dom_create, THREAD)
{
    return codoms_create(thread);
}

XPC_CALL(dom_copy, THREAD)
{
    return codoms_copy(thread, args[0], args[1]);
}

XPC_CALL(dom_remap, THREAD)
{
    return codoms_remap(thread, args[0], args[1], args[2], args[3], args[4]);
}

XPC_CALL(grant_create, THREAD)
{
    return codoms_grant(thread, args[0], args[1]);
}

XPC_CALL(grant_revoke, THREAD)
{
    return codoms_revoke(thread, args[0]);
}

/* The rest are only for the global address space. */

XPC_CALL(entry_register, THREAD)
{
    if (!thread->codoms.block)
        return XPC_ENODEV;
    thread->in->codoms.holder_offset = args[3];
    return codoms_register(thread, args[0], args[1], (void __user *)args[2]);
}

XPC_CALL(entry_request, THREAD)
{
    if (!thread->codoms.block)
        return XPC_ENODEV;
    return codoms_request(thread, args[0], args[1], (void __user *)args[2]);
}

XPC_CALL(handle_to_file, THREAD)
{
    if (!thread->codoms.block)
        return XPC_ENODEV;
    return codoms_handle_to_file(thread, args[0], args[1]);
}

XPC_CALL(handle_from_file, THREAD)
{
    if (!thread->codoms.block)
        return XPC_ENODEV;
    return codoms_handle_from_file(thread, args[0]);
}

XPC_CALL(dipc_error, OWN_STATE)
{
    const long error = thread->codoms.error;

    thread->codoms.error = XPC_OK;
    return thread->codoms.block ? error : XPC_ENODEV;
}

XPC_CALL(dipc_timeout, THREAD)
{
    if (!thread->codoms.block)
        return XPC_ENODEV;
    return dipc_limit_call(thread, args[0], args[1]);
}

XPC_CALL(dipc_manage, THREAD)
{
    if (!thread->codoms.block)
        return XPC_ENODEV;
    return dipc_depth(thread) ? XPC_EPERM : dipc_manage(thread, args[0]);
}

XPC_CALL(dipc_visit, THREAD)
{
    if (!thread->codoms.block)
        return XPC_ENODEV;
    return dipc_begin_visit(thread);
}

XPC_CALL(dipc_guest, THREAD)
{
    long answer;

    if (!thread->codoms.block)
        return XPC_ENODEV;
    answer = dipc_depth(thread) ? XPC_EPERM : dipc_lend_identity(thread);
    return answer || !thread->codoms.guest ? answer : dipc_take_over(thread);
}

const struct xpc_call codoms_calls[XPC_SYS_CALLS] = {
    CODOMS_CALLS(XPC_CALL_ROW) CODOMS_LINUX_CALLS(XPC_CALL_ROW)};
