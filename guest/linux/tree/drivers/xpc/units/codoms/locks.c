// SPDX-License-Identifier: GPL-2.0
/* The C library's locks, when a call that holds some is cut short. */

#include "core/claims.h"
#include "units/codoms/dipc.h"

/* Its address, or 0. */
static u64
holder_of(const struct xpc_process *process, u64 thread_pointer)
{
    const u64 holder = thread_pointer + process->codoms.holder_offset;

    return process->codoms.holder_offset &&
                   xpc_owns(process, holder, XPC_HOLDER_HEIR + sizeof(s32))
               ? holder
               : 0;
}

static void
store(struct xpc_process *process, u64 address, s32 value)
{
    access_remote_vm(process->mm, address, &value, sizeof(value), FOLL_WRITE);
}

void
dipc_void_holder(struct xpc_process *process, u64 thread_pointer)
{
    const u64 holder = holder_of(process, thread_pointer);
    u64 claims = 0;

    if (!holder)
        return;
    store(process, holder, XPC_HOLDER_VOID);
    access_remote_vm(process->mm, holder + XPC_HOLDER_CLAIMS, &claims,
                     sizeof(claims), 0);
    xpc_abandon_claims(process, claims);
}

/*
 * Nothing records when a lock was taken, as that would cost every call. So
 * those of an inner call are left to an outer one that has the same holder.
 */
void
dipc_release_locks(struct xpc_thread *thread, u64 depth)
{
    const u64 id = dipc_proxy_of(thread, depth)->process;
    struct xpc_process *process = dipc_member(id);
    u64 first = dipc_first(thread), pointer;

    if (!process || !dipc_thread_pointer_in(thread, id, &pointer) ||
        !holder_of(process, pointer))
        return;
    if (process != thread->home ||
        (thread->codoms.floor && !thread->codoms.guest->spare)) {
        while (dipc_proxy_of(thread, first)->process != id)
            first++;
        if (first == depth)
            return dipc_void_holder(process, pointer);
        thread->codoms.block->frames[first].proxy =
            dipc_proxy_of(thread, first)->back + DIPC_HEIR_MARK;
    }
    store(process, holder_of(process, pointer) + XPC_HOLDER_HEIR, 1);
}

bool
dipc_end_heir(struct xpc_thread *thread)
{
    struct pt_regs *regs = current_pt_regs();
    const u64 pc = instruction_pointer(regs), depth = dipc_depth(thread);
    const struct dipc_proxy *trapped = dipc_proxy_at(pc), *proxy;
    struct dipc_frame *frame = &thread->codoms.block->frames[depth];
    bool returning;

    /* A false entry and a single step trap too, with any registers at all. */
    if (!trapped || !depth || pc % CODOMS_ENTRY_ALIGNMENT < 4 ||
        xpc_arch_stepping(regs))
        return false;
    /*
     * The proxy has compared the mark with its own name, or in a tail call
     * with the return address.
     */
    proxy = dipc_proxy_of(thread, depth);
    returning = XPC_AUX_OF(regs) == proxy->back;
    if (frame->proxy == proxy->back ||
        !(returning || XPC_THIRD_OF(regs) == proxy->back))
        return false;
    frame->proxy = proxy->back;
    dipc_release_locks(thread, depth);
    instruction_pointer_set(regs, returning ? proxy->back : trapped->retry);
    return true;
}
