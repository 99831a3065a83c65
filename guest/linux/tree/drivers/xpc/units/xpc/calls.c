// SPDX-License-Identifier: GPL-2.0
/* XPC's kernel calls. */

#include <mem/xpc_engine/units/xpc/calls.h>

#include "core/calls.h"
#include "core/deadline.h"
#include "core/job.h"
#include "core/names.h"
#include "units/xpc/ashmem.h"
#include "units/xpc/chain.h"
#include "units/xpc/entry.h"
#include "units/xpc/hooks.h"
#include "units/xpc/runtime.h"
#include "units/xpc/segment.h"
XPC_CALL(self, OWN_STATE)
{
    return xpc_identity(xpc_self(thread));
}

XPC_CALL(process, THREAD)
{
    struct xpc_runtime *runtime = xpc_runtime_find(args[0]);

    return runtime ? xpc_job_place(runtime->process) : XPC_ENOENT;
}

XPC_CALL(thread_of, THREAD)
{
    struct xpc_process *process;
    struct xpc_runtime *runtime;
    long absent = xpc_job_find(args[0], &process);

    if (absent)
        return absent;
    runtime = xpc_runtime_main(process);
    return runtime ? xpc_identity(runtime) : XPC_ENOSPACE;
}

XPC_CALL(create_thread, THREAD)
{
    struct xpc_runtime *runtime = xpc_runtime_create(thread->in);

    if (!runtime)
        return XPC_ENOSPACE;
    runtime->thread_pointer = xpc_thread_pointer();
    runtime->tid = xpc_self(thread)->tid;
    return xpc_identity(runtime);
}

XPC_CALL(register, THREAD)
{
    long id =
        xpc_entry_add(xpc_self(thread), args[0], args[1], args[2], args[4]);

    if (id < 0 || !args[4] ||
        !xpc_add_lock_words(thread->in, args[3], args[4]))
        return id;
    xpc_entry_remove(thread->in, id);
    return XPC_ENOSPACE;
}

XPC_CALL(unregister, THREAD)
{
    return xpc_entry_remove(thread->in, args[0]);
}

XPC_CALL(publish, THREAD)
{
    char name[XPC_NAME_MAX + 1];

    return xpc_name_read(name, args[0])
               ?: xpc_entry_publish(xpc_self(thread), name, args[1], args[2]);
}

XPC_CALL(lookup, THREAD)
{
    char name[XPC_NAME_MAX + 1];

    return xpc_name_read(name, args[0])
               ?: xpc_entry_lookup(xpc_self(thread), name, args[1]);
}

XPC_CALL(grant, THREAD)
{
    return xpc_entry_grant(xpc_self(thread), args[0], args[1], args[2]);
}

XPC_CALL(revoke, THREAD)
{
    return xpc_entry_revoke(xpc_self(thread), args[0], args[1], args[2]);
}

XPC_CALL(relay_alloc, THREAD)
{
    return xpc_segment_alloc(thread, args[0], args[1]);
}

XPC_CALL(relay_free, THREAD)
{
    return xpc_segment_free(thread, args[0]);
}

XPC_CALL(relay_protect, THREAD)
{
    return xpc_segment_protect(thread, args[0]);
}

XPC_CALL(relay_slot, THREAD)
{
    return xpc_segment_slot(thread->in, args[0]);
}

XPC_CALL(relay_share, THREAD)
{
    return xpc_ashmem_create(thread, args[0]);
}

XPC_CALL(relay_give, THREAD)
{
    return xpc_segment_give(thread, xpc_ashmem_address(args[0]));
}

XPC_CALL(relay_take, THREAD)
{
    return xpc_segment_take(thread, xpc_ashmem_address(args[0]));
}

XPC_CALL(timeout, OWN_STATE)
{
    return thread->unit == XPC_UNIT_xpc ? xpc_deadline_set(thread, args[0], 0)
                                        : XPC_EINVAL;
}

XPC_CALL(missed_segment, THREAD)
{
    thread->in->xpc.missed_segment = args[0];
    return XPC_OK;
}

const struct xpc_call xpc_calls[XPC_SYS_CALLS] = {
    XPC_CALLS(XPC_CALL_ROW) XPC_LINUX_CALLS(XPC_CALL_ROW)};
