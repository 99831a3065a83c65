// SPDX-License-Identifier: GPL-2.0
/*
 * The engine's faults. Each comes as an undefined instruction, with its cause
 * in a register. Some are the kernel's own doing, and the rest become signals.
 */

#include "codoms/codoms.h"

static bool
is_access(u64 cause)
{
    return cause == XPC_FAULT_FETCH || cause == XPC_FAULT_LOAD ||
           cause == XPC_FAULT_STORE ||
           (cause >= XPC_FAULT_DOMAIN_LOAD && cause <= XPC_FAULT_DOMAIN_JUMP);
}

void
xpc_skip_call(struct pt_regs *regs, long status)
{
    xpc_arch_set_call_status(regs, status);
    instruction_pointer_set(regs,
                            instruction_pointer(regs) + XPC_INSTRUCTION_BYTES);
}

/* True if the program is not to hear of it. */
static bool
absorb(struct pt_regs *regs, const struct xpc_fault *fault)
{
    struct xpc_thread *thread = current->xpc;

    /* A thread gets its registers when it first misses them. */
    if (!thread)
        return fault->cause <= XPC_FAULT_LINK_UNDERFLOW && !xpc_thread_enrol();
    if (thread->in->dead)
        return true;
    /* The trampoline will see that it has not moved, and ask for the switch.
     */
    if (fault->cause == XPC_FAULT_VMFUNC && xpc_bridged(thread) &&
        sky_passing(thread)) {
        instruction_pointer_set(regs, fault->pc + XPC_VMFUNC_BYTES);
        return true;
    }
    if (fault->cause == XPC_FAULT_INVALID_LINKAGE)
        return xpc_finish_return(thread);
    if (fault->cause != XPC_FAULT_INVALID_ENTRY ||
        thread->kind != XPC_KIND_PLAIN || !xpc_entry_orphaned(fault->detail))
        return false;
    xpc_skip_call(regs, XPC_EDEAD);
    return true;
}

static void
signal_fault(const struct xpc_fault *fault)
{
    struct kernel_siginfo info;

    clear_siginfo(&info);
    info.si_errno = fault->cause;
    if (is_access(fault->cause)) {
        info.si_signo = SIGSEGV;
        info.si_code = SEGV_ACCERR;
        info.si_addr = (void __user *)fault->detail;
    } else {
        info.si_signo = SIGILL;
        info.si_code = ILL_ILLOPC;
        info.si_addr = (void __user *)fault->pc;
    }
    xpc_force_fault(&info, fault);
}

bool
xpc_engine_fault(struct pt_regs *regs)
{
    struct xpc_fault fault = {.pc = instruction_pointer(regs)};
    bool masked = irqs_disabled(), absorbed;

    fault.cause = xpc_present ? xpc_get(XPC_REG_FAULT_CAUSE) : 0;
    if (!fault.cause)
        return false;
    fault.detail = xpc_get(XPC_REG_FAULT_DETAIL);
    xpc_set(XPC_REG_FAULT_CAUSE, 0);
    /* A system call has run past a relay segment, and gives EFAULT. */
    if (!user_mode(regs))
        return xpc_arch_fixup_exception(regs);
    if (fault.cause == XPC_FAULT_APL_MISS) {
        codoms_refill(fault.detail);
        return true;
    }

    local_irq_enable();
    xpc_lock();
    absorbed = absorb(regs, &fault);
    xpc_unlock();
    if (!absorbed)
        signal_fault(&fault);
    if (masked)
        local_irq_disable();
    return true;
}
