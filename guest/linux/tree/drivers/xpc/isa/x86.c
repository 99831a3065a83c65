// SPDX-License-Identifier: GPL-2.0
/* The driver's x86-64 side. */

#include <linux/smp.h>

#include <asm/extable.h>
#include <asm/fpu/api.h>
#include <asm/fpu/signal.h>
#include <asm/fsgsbase.h>
#include <asm/tlbflush.h>
#include <asm/trap_pf.h>
#include <asm/trapnr.h>

#include "core/objects.h"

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

/* CR3 as user mode has it. No TLB keeps anything old under it. */
u64
xpc_arch_get_root(struct mm_struct *mm)
{
    __xpc_flush_tlbs(NULL);
    return __pa(mm->pgd) | (boot_cpu_has(X86_FEATURE_PTI) ? PAGE_SIZE : 0);
}

static void
flush_here(void *mm)
{
    /*
     * Linux sees to the space that it is running. With page-table isolation it
     * goes by the PCID in CR3, which after xcall is not the one that it gave.
     */
    if (this_cpu_read(cpu_tlbstate.loaded_mm) != mm ||
        this_cpu_read(cpu_tlbstate_shared.is_lazy) ||
        boot_cpu_has(X86_FEATURE_PTI))
        __flush_tlb_all();
}

/*
 * Linux cannot know which cores have been in an address space, and xcall does
 * not catch up on the flushes that a core has missed.
 */
void
__xpc_flush_tlbs(struct mm_struct *mm)
{
    if (!mm || READ_ONCE(mm->xpc))
        on_each_cpu(flush_here, mm, true);
}

/* The entries are tagged with the root, whose page may become another's. */
void
xpc_arch_put_root(struct mm_struct *mm)
{
    __xpc_flush_tlbs(NULL);
}

/* Without FSGSBASE, Linux takes it that only it changes the base of FS. */
void
xpc_arch_entered(void)
{
    current->thread.fsbase = xpc_thread_pointer();
}

void
xpc_arch_set_thread_pointer(u64 value)
{
    current->thread.fsbase = value;
    x86_fsbase_write_cpu(value);
}

void
xpc_arch_clear_registers(struct pt_regs *regs)
{
    memset(regs, 0, offsetof(struct pt_regs, orig_ax));
    regs->orig_ax = -1;
    regs->flags &= ~(X86_EFLAGS_DF | X86_EFLAGS_TF | X86_EFLAGS_AC);
}

void
xpc_arch_clear_vectors(void)
{
    fpu__clear_user_states(&current->thread.fpu);
}

bool
xpc_arch_stepping(const struct pt_regs *regs)
{
    return regs->flags & X86_EFLAGS_TF;
}

void
xpc_arch_restore_registers(struct pt_regs *regs, const struct pt_regs *saved)
{
    *regs = *saved;
    regs->orig_ax = -1;
}

static void
lock_own_vectors(void)
{
    fpregs_lock();
    if (test_thread_flag(TIF_NEED_FPU_LOAD))
        switch_fpu_return();
}

void
xpc_arch_capture(struct xpc_context *context)
{
    struct pt_regs *regs = &context->regs;

    *regs = *current_pt_regs();
    switch ((long)regs->orig_ax < 0 ? 0 : (long)regs->ax) {
    case -ERESTARTSYS:
    case -ERESTARTNOINTR:
    case -ERESTARTNOHAND:
    case -ERESTART_RESTARTBLOCK: regs->ax = regs->orig_ax; regs->ip -= 2;
    }
    lock_own_vectors();
    asm volatile("fxsaveq %0" : "=m"(context->vectors));
    fpregs_unlock();
    context->thread_pointer = xpc_thread_pointer();
}

void
xpc_arch_resume(const struct xpc_context *context)
{
    xpc_arch_restore_registers(current_pt_regs(), &context->regs);
    lock_own_vectors();
    asm volatile("fxrstorq %0" : : "m"(context->vectors));
    fpregs_unlock();
    xpc_arch_set_thread_pointer(context->thread_pointer);
}

void
xpc_arch_set_call_status(struct pt_regs *regs, long status)
{
    regs->ax = 0;
    regs->dx = status;
}

unsigned int
xpc_arch_access_cause(void)
{
    unsigned long code = current->thread.error_code;

    if (current->thread.trap_nr != X86_TRAP_PF)
        return XPC_FAULT_ILLEGAL;
    if (code & X86_PF_INSTR)
        return XPC_FAULT_FETCH;
    return code & X86_PF_WRITE ? XPC_FAULT_STORE : XPC_FAULT_LOAD;
}

bool
xpc_arch_fixup_exception(struct pt_regs *regs)
{
    return fixup_exception(regs, X86_TRAP_UD, 0, 0);
}

long __x64_sys_rt_sigreturn(const struct pt_regs *regs);

long
xpc_arch_sigreturn(struct pt_regs *regs)
{
    return __x64_sys_rt_sigreturn(regs);
}
