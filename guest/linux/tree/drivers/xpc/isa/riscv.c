// SPDX-License-Identifier: GPL-2.0
/* The driver's RISC-V side. */

#include <linux/syscalls.h>

#include <asm/asm-extable.h>
#include <asm/extable.h>
#include <asm/switch_to.h>
#include <asm/tlbflush.h>

#include "core/objects.h"

DECLARE_BITMAP(xpc_held_asids, SATP_ASID_MASK + 1);

long sys_rt_sigreturn(void);

bool __init
xpc_arch_probe(void)
{
    register u64 clock asm(XPC_OPERAND) = 0;
    register u64 info asm(XPC_AUX) = XPC_INFO_CLOCK;

    asm volatile("1:" XPC_ASM(XPC_OP_GET) "2:\n" _ASM_EXTABLE(1b, 2b)
                 : "+r"(clock)
                 : "r"(info));
    return clock != 0;
}

static u64
asid_of(struct mm_struct *mm)
{
    return atomic_long_read(&mm->context.id) & asid_mask;
}

/* The table's address, under its ASID. `mm` is running, so that is its own. */
u64
xpc_arch_get_root(struct mm_struct *mm)
{
    if (!asid_of(mm))
        return 0;
    set_bit(asid_of(mm), xpc_held_asids);
    /* xcall takes it to any core, which may not have seen a rollover. */
    cpumask_or(mm_cpumask(mm), mm_cpumask(mm), cpu_online_mask);
    flush_tlb_mm(mm);
    return __pa(mm->pgd) | asid_of(mm) << 48;
}

void
xpc_arch_put_root(struct mm_struct *mm)
{
    clear_bit(asid_of(mm), xpc_held_asids);
}

/* The thread pointer is among the saved registers. */
void
xpc_arch_entered(void)
{}

void
xpc_arch_set_thread_pointer(u64 value)
{
    current_pt_regs()->tp = value;
}

static void
forget_syscall(struct pt_regs *regs)
{
    regs->cause = -1UL;
}

void
xpc_arch_clear_registers(struct pt_regs *regs)
{
    regs->ra = regs->gp = 0;
    memset(&regs->t0, 0,
           offsetof(struct pt_regs, status) - offsetof(struct pt_regs, t0));
    forget_syscall(regs);
}

static void
load_vectors(const struct __riscv_d_ext_state *vectors)
{
    current->thread.fstate = *vectors;
    fstate_restore(current, current_pt_regs());
}

void
xpc_arch_clear_vectors(void)
{
    static const struct __riscv_d_ext_state initial;

    load_vectors(&initial);
}

bool
xpc_arch_stepping(const struct pt_regs *regs)
{
    return false;
}

void
xpc_arch_restore_registers(struct pt_regs *regs, const struct pt_regs *saved)
{
    const u64 thread_pointer = regs->tp;

    memmove(regs, saved, offsetof(struct pt_regs, status));
    regs->tp = thread_pointer;
    forget_syscall(regs);
}

/* Linux has already gone back to a system call that was interrupted. */
void
xpc_arch_capture(struct xpc_context *context)
{
    fstate_save(current, current_pt_regs());
    context->vectors = current->thread.fstate;
    context->regs = *current_pt_regs();
}

void
xpc_arch_resume(const struct xpc_context *context)
{
    xpc_arch_restore_registers(current_pt_regs(), &context->regs);
    load_vectors(&context->vectors);
    xpc_arch_set_thread_pointer(context->regs.tp);
}

void
xpc_arch_set_call_status(struct pt_regs *regs, long status)
{
    regs->a0 = 0;
    regs->a1 = status;
}

unsigned int
xpc_arch_access_cause(void)
{
    switch (current_pt_regs()->cause) {
    case EXC_INST_ACCESS:
    case EXC_INST_PAGE_FAULT: return XPC_FAULT_FETCH;
    case EXC_LOAD_ACCESS:
    case EXC_LOAD_PAGE_FAULT: return XPC_FAULT_LOAD;
    case EXC_STORE_ACCESS:
    case EXC_STORE_PAGE_FAULT: return XPC_FAULT_STORE;
    default: return XPC_FAULT_ILLEGAL;
    }
}

bool
xpc_arch_fixup_exception(struct pt_regs *regs)
{
    return fixup_exception(regs);
}

long
xpc_arch_sigreturn(struct pt_regs *regs)
{
    return sys_rt_sigreturn();
}
