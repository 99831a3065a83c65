// SPDX-License-Identifier: GPL-2.0
/* What RISC-V's entry.S calls, where other ISAs have hooks in C. */

#include <linux/nospec.h>
#include <linux/syscalls.h>

#include <asm/syscall.h>

#include "core/objects.h"

/* From entry.S, with interrupts off. True if the trap needs no more. */
asmlinkage bool
xpc_arch_trap(struct pt_regs *regs)
{
    if (user_mode(regs))
        xpc_enter_from_user();
    return regs->cause == EXC_INST_ILLEGAL && xpc_engine_fault(regs);
}

/* In a system call's place: one that Linux does not know, or any once the
 * engine is in use. */
asmlinkage long
xpc_arch_syscall(void)
{
    struct pt_regs *regs = current_pt_regs();
    const unsigned long nr = regs->a7;
    long (*call)(u64, u64, u64, u64, u64, u64);

    if (nr > UINT_MAX)
        return -ENOSYS;
    if (xpc_filter_syscall(regs, nr))
        return regs->a0;
    if (nr >= __NR_syscalls)
        return xpc_kernel_call(regs, nr);
    call = sys_call_table[array_index_nospec(nr, __NR_syscalls)];
    return call(regs->orig_a0, regs->a1, regs->a2, regs->a3, regs->a4,
                regs->a5);
}
