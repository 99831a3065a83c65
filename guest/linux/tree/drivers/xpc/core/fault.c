// SPDX-License-Identifier: GPL-2.0
/*
 * The engine's faults. Each comes as an undefined instruction, with its cause
 * in a register. Some are the kernel's own doing, and the rest become signals.
 */

#include "core/lock.h"
#include "core/main.h"
#include "core/signal.h"
#include "core/units.h"

static bool
is_access(u64 cause)
{
    return cause == XPC_FAULT_FETCH || cause == XPC_FAULT_LOAD ||
           cause == XPC_FAULT_STORE || xpc_ask_all(denies_access, cause);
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
    struct xpc_thread *thread = current->xpc;

    fault.cause = xpc_present ? xpc_get(XPC_REG_FAULT_CAUSE) : 0;
    if (!fault.cause)
        return false;
    fault.detail = xpc_get(XPC_REG_FAULT_DETAIL);
    xpc_set(XPC_REG_FAULT_CAUSE, 0);
    if (xpc_ask_all(refill, &fault))
        return true;
    /* The engine has refused a system call's access, which gives EFAULT. */
    if (!user_mode(regs))
        return xpc_arch_fixup_exception(regs);

    local_irq_enable();
    xpc_lock();
    absorbed =
        (thread && thread->stranded) || xpc_ask_all(absorb, thread, &fault);
    xpc_unlock();
    if (!absorbed)
        signal_fault(&fault);
    if (masked)
        local_irq_disable();
    return true;
}
