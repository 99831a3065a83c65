// SPDX-License-Identifier: GPL-2.0
/* The driver's AArch64 side. */

#include <asm/esr.h>
#include <asm/extable.h>
#include <asm/fpsimd.h>
#include <asm/mmu_context.h>
#include <asm/tlbflush.h>

#include "core/objects.h"

long __arm64_sys_rt_sigreturn(const struct pt_regs *regs);

bool __init
xpc_arch_probe(void)
{
    return read_sysreg(id_aa64afr0_el1) == XPC_ARM_FEATURE;
}

/* TTBR0, with the ASID that xcall puts in TTBR1. Entries keep it for long. */
u64
xpc_arch_get_root(struct mm_struct *mm)
{
    u64 asid = arm64_mm_context_get(mm);

    if (!asid)
        return 0;
    /* A core may reach it by xcall before it has seen an ASID rollover. */
    flush_tlb_mm(mm);
    return phys_to_ttbr(virt_to_phys(mm->pgd)) | asid << 48;
}

void
xpc_arch_put_root(struct mm_struct *mm)
{
    arm64_mm_context_put(mm);
}

/* Linux reads TPIDR_EL0 whenever it needs it. */
void
xpc_arch_entered(void)
{}

void
xpc_arch_set_thread_pointer(u64 value)
{
    write_sysreg(value, tpidr_el0);
}

void
xpc_arch_clear_registers(struct pt_regs *regs)
{
    memset(regs->regs, 0, sizeof(regs->regs));
    forget_syscall(regs);
}

void
xpc_arch_clear_vectors(void)
{
    static const struct user_fpsimd_state initial;

    fpsimd_update_current_state(&initial);
}

/* Only a debugger can ask for it. */
bool
xpc_arch_stepping(const struct pt_regs *regs)
{
    return false;
}

void
xpc_arch_restore_registers(struct pt_regs *regs, const struct pt_regs *saved)
{
    regs->user_regs = saved->user_regs;
    forget_syscall(regs);
}

/* Linux has already gone back to a system call that was interrupted. */
void
xpc_arch_capture(struct xpc_context *context)
{
    fpsimd_preserve_current_state();
    context->regs = *current_pt_regs();
    context->vectors = current->thread.uw.fpsimd_state;
    context->thread_pointer = xpc_thread_pointer();
}

void
xpc_arch_resume(const struct xpc_context *context)
{
    xpc_arch_restore_registers(current_pt_regs(), &context->regs);
    fpsimd_update_current_state(&context->vectors);
    xpc_arch_set_thread_pointer(context->thread_pointer);
}

void
xpc_arch_set_call_status(struct pt_regs *regs, long status)
{
    regs->regs[0] = 0;
    regs->regs[1] = status;
}

unsigned int
xpc_arch_access_cause(void)
{
    unsigned long esr = current->thread.fault_code;

    switch (ESR_ELx_EC(esr)) {
    case ESR_ELx_EC_IABT_LOW:
    case ESR_ELx_EC_PC_ALIGN: return XPC_FAULT_FETCH;
    case ESR_ELx_EC_DABT_LOW:
        return esr & ESR_ELx_WNR ? XPC_FAULT_STORE : XPC_FAULT_LOAD;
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
    return __arm64_sys_rt_sigreturn(regs);
}
