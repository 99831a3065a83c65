// SPDX-License-Identifier: GPL-2.0
/* Calls that fail: who is to blame, and the way back through their proxies. */

#include <asm/syscall.h>

#include "core/catcher.h"
#include "core/job.h"
#include "core/main.h"
#include "core/visit.h"
#include "units/codoms/dipc.h"
#include "units/codoms/hooks.h"

void
dipc_leave_call(struct xpc_thread *thread, long status)
{
    const u64 depth = dipc_depth(thread);
    struct pt_regs *regs = current_pt_regs();

    thread->codoms.error = status;
    thread->codoms.wish = (struct dipc_wish){};
    thread->raised.pending = false;
    thread->regs[XPC_REG_ARRIVING] = 0;
    xpc_arch_clear_registers(regs);
    instruction_pointer_set(regs, dipc_proxy_of(thread, depth)->unwind);
    xpc_arrive(thread, dipc_identify(thread));
    xpc_catchers_drop(thread, depth);
    xpc_count(XPC_UNWOUND, 1);
}

/*
 * A guest then returns from the kernel call in which it slept. Any other
 * thread is left nowhere to go, as its process has died.
 */
void
dipc_abandon_calls(struct xpc_thread *thread)
{
    const struct dipc_guest *guest = thread->codoms.guest;
    struct pt_regs *regs = current_pt_regs();
    u64 depth;

    for (depth = dipc_depth(thread); depth >= dipc_first(thread); depth--)
        dipc_release_locks(thread, depth);
    thread->raised.pending = false;
    if (thread->codoms.floor) {
        xpc_arch_restore_registers(regs, &guest->own);
        syscall_set_return_value(current, regs, 0, XPC_OK);
        xpc_arch_set_thread_pointer(guest->thread_pointer);
    } else {
        xpc_arch_clear_registers(regs);
        instruction_pointer_set(regs, 0);
    }
    thread->codoms.floor = 0;
    dipc_leave_all(thread);
    dipc_reset(thread);
    xpc_arrive(thread, thread->home);
}

void
dipc_fail_call(struct xpc_thread *thread, long status)
{
    if (dipc_depth(thread) <= thread->codoms.floor)
        return dipc_abandon_calls(thread);
    dipc_release_locks(thread, dipc_depth(thread));
    dipc_leave_call(thread, status);
}

/* A fault may be only the end of a call: a dead process's, or one that has
 * timed out, or one with locks to give up. */
bool
dipc_settle(struct xpc_thread *thread)
{
    struct kernel_siginfo *info = &thread->raised.info;
    struct xpc_fault *fault = &thread->raised.fault;

    if (!thread->codoms.block)
        return false;
    if (dipc_lost(thread) || dipc_depth(thread) < thread->codoms.floor) {
        dipc_fail_call(thread, XPC_EDEAD);
        return true;
    }
    if (!dipc_passing(thread))
        return false;
    if (fault->cause != XPC_FAULT_ILLEGAL) {
        /* A proxy that is cut short may hold the other side's capabilities. */
        thread->raised.fatal |= thread->regs[XPC_REG_ARRIVING] != fault->pc;
        return false;
    }
    fault->cause = info->si_errno = XPC_FAULT_PROXY;
    info->si_signo = SIGILL;
    return dipc_end_heir(thread);
}

static bool
is_out_of_stack(const struct xpc_thread *thread)
{
    const struct dipc_block *block = thread->codoms.block;
    const struct dipc_visit *owner = &block->home;
    const struct dipc_stay *stay;

    list_for_each_entry(stay, &thread->codoms.visits, link)
    {
        if (stay->address == block->owner)
            owner = stay->visit;
    }
    return user_stack_pointer(current_pt_regs()) <= owner->stack_low;
}

bool
dipc_blames_caller(const struct xpc_thread *thread,
                   const struct xpc_fault *fault)
{
    const struct dipc_proxy *proxy = NULL;
    u64 depth, policy = 0;

    /* What the thread has had since it last came into this process. */
    for (depth = dipc_depth(thread); depth >= dipc_first(thread); depth--) {
        proxy = dipc_proxy_of(thread, depth);
        policy |= proxy->target.policy;
        if (proxy->crosses_processes)
            break;
    }
    if (!proxy || !proxy->crosses_processes ||
        proxy->process != thread->in->codoms.id)
        return false;
    switch (fault->cause) {
    case XPC_FAULT_DCS: return !(policy & DIPC_DCS_CONFIDENTIALITY);
    case XPC_FAULT_PROXY:
        return !(policy & DIPC_STACK_CONFIDENTIALITY) &&
               is_out_of_stack(thread);
    case XPC_FAULT_LOAD:
    case XPC_FAULT_STORE:
    case XPC_FAULT_DOMAIN_LOAD:
    case XPC_FAULT_DOMAIN_STORE:
    case XPC_FAULT_CAPABILITY:
        return fault->detail - XPC_GLOBAL_WINDOW < XPC_GLOBAL_BYTES &&
               !xpc_owns(thread->in, fault->detail, 1);
    default: return false;
    }
}

/* A crash in a domain that its own process has called costs only that call. */
bool
dipc_contain(struct xpc_thread *thread, const struct xpc_fault *fault)
{
    const u64 depth = dipc_depth(thread);

    if (depth < dipc_first(thread) ||
        dipc_proxy_of(thread, depth)->crosses_processes)
        return false;
    xpc_job_report(thread->in, *fault);
    dipc_fail_call(thread, XPC_EDEAD);
    return true;
}
