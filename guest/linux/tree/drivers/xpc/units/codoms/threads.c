// SPDX-License-Identifier: GPL-2.0
/* A thread's state in this unit, and its way through signals and failures. */

#include "core/memory.h"
#include "core/signal.h"
#include "core/visit.h"
#include "units/codoms/hooks.h"

long
codoms_equip(struct xpc_thread *thread)
{
    u64 *regs = thread->regs;
    void *stack;

    if (thread->home->unit != XPC_UNIT_codoms)
        return XPC_OK;
    regs[XPC_REG_SPACE] = thread->home->codoms.space->tag;
    if (thread->home->codoms.id)
        return dipc_provision(thread);
    stack = thread->codoms.dcs = xpc_alloc_pages(DIPC_HOME_DCS_BYTES);
    if (!stack)
        return XPC_ENOSPACE;
    regs[XPC_REG_DCS_BASE] = regs[XPC_REG_DCS_TOP] = __pa(stack);
    regs[XPC_REG_DCS_LIMIT] = __pa(stack) + DIPC_HOME_DCS_BYTES;
    return XPC_OK;
}

void
codoms_retired(struct xpc_thread *thread)
{
    if (thread->codoms.block) {
        dipc_leave_all(thread);
        dipc_free_block(thread);
    } else {
        xpc_free_pages(thread->codoms.dcs, DIPC_HOME_DCS_BYTES);
    }
}

void
codoms_interrupted(struct xpc_thread *thread)
{
    if (dipc_lost(thread) && !dipc_passing(thread))
        dipc_fail_call(thread, XPC_EDEAD);
    if (thread->regs[XPC_REG_ARRIVING]) {
        thread->codoms.arriving = thread->regs[XPC_REG_ARRIVING];
        thread->codoms.from = thread->regs[XPC_REG_FROM];
    }
}

/*
 * The engine does not check where the kernel returns to. So unless that is the
 * process's to choose, it is made a jump from a domain.
 */
static void
check_return(const struct xpc_process *process, u32 from)
{
    const u64 pc = instruction_pointer(current_pt_regs());

    if (from == process->codoms.tag && xpc_owns(process, pc, 1))
        return;
    xpc_set(XPC_REG_ARRIVING, pc);
    xpc_set(XPC_REG_FROM, from);
}

void
codoms_handling(struct xpc_thread *thread)
{
    if (codoms_used_by(thread))
        check_return(thread->in, thread->in->codoms.tag);
}

/* A handler's own transfers have replaced the one that was to be checked. */
long
codoms_return_from_handler(struct xpc_thread *thread, struct pt_regs *regs,
                           u32 caller)
{
    long answer = xpc_return_from_handler(thread, regs);

    if (instruction_pointer(regs) == thread->codoms.arriving) {
        xpc_set(XPC_REG_ARRIVING, thread->codoms.arriving);
        xpc_set(XPC_REG_FROM, thread->codoms.from);
        thread->codoms.arriving = 0;
    } else {
        check_return(thread->in, caller);
    }
    return answer;
}

pid_t
dipc_tid(const struct xpc_thread *thread)
{
    const struct dipc_stay *stay =
        thread->codoms.block ? dipc_stay_in(thread, thread->in->codoms.id)
                             : NULL;

    return stay ? stay->tid : task_pid_vnr(current);
}

bool
dipc_called_from(const struct xpc_thread *thread, u64 depth,
                 const struct xpc_process *process)
{
    const struct dipc_frame *left = dipc_crossing(thread, depth);

    return process ==
           dipc_member(left ? left->process : thread->codoms.block->process);
}

/* A thread in a proxy goes on, and faults if it comes to a dead callee. */
void
dipc_unwind(struct xpc_thread *thread, long status, u64 depth)
{
    if (status == XPC_ETIMEOUT)
        dipc_split(thread, depth);
    else if (depth == 0)
        dipc_abandon_calls(thread);
    else if (thread->stranded && dipc_passing(thread))
        xpc_arrive(thread, thread->home);
    else
        dipc_fail_call(thread, status);
}
