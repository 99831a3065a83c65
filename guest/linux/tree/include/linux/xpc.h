/* SPDX-License-Identifier: GPL-2.0 */
/* What the rest of the kernel calls in drivers/xpc. */
#ifndef _LINUX_XPC_H
#define _LINUX_XPC_H

#include <linux/jump_label.h>
#include <linux/mm_types.h>
#include <linux/sched.h>

struct kernel_siginfo;
struct ksignal;
struct linux_binprm;
struct pt_regs;
struct vm_area_struct;

/* Off until a thread uses the engine, so that other work pays only nops. */
DECLARE_STATIC_KEY_FALSE(xpc_in_use);

static __always_inline bool
xpc_thread_in_use(void)
{
    return static_branch_unlikely(&xpc_in_use) && current->xpc;
}

void __xpc_enter_from_user(void);

/* With interrupts off, and before anything looks at current->mm. */
static __always_inline void
xpc_enter_from_user(void)
{
    if (xpc_thread_in_use())
        __xpc_enter_from_user();
}

void __xpc_switch(struct task_struct *prev, struct task_struct *next);

static __always_inline void
xpc_switch(struct task_struct *prev, struct task_struct *next)
{
    if (static_branch_unlikely(&xpc_in_use) && (prev->xpc || next->xpc))
        __xpc_switch(prev, next);
}

bool __xpc_filter_syscall(struct pt_regs *regs, unsigned int nr);

/* True if the system call is answered, and Linux is not to run it. */
static __always_inline bool
xpc_filter_syscall(struct pt_regs *regs, unsigned int nr)
{
    return static_branch_unlikely(&xpc_in_use) &&
           (current->xpc || current->mm->xpc) &&
           __xpc_filter_syscall(regs, nr);
}

/* Whether the engine checks what the kernel reads and writes for this thread.
 */
bool xpc_checks_accesses(void);

/* For a system call that Linux does not know. -ENOSYS if nor do we. */
long xpc_kernel_call(struct pt_regs *regs, unsigned int nr);

/* For an undefined instruction. True if the engine raised it. */
bool xpc_engine_fault(struct pt_regs *regs);

/* True if a signal that this thread has caused is not its own process's. */
bool xpc_divert_fault(const struct kernel_siginfo *info, bool fatal);
bool xpc_divert_signal(int sig);

enum xpc_signals
{
    XPC_SIGNALS_OWN,    /* the thread is in no call */
    XPC_SIGNALS_HELD,   /* it is in one, and its own must wait */
    XPC_SIGNALS_CALLEE, /* the same, and @ksig is a handler of the callee's */
};

enum xpc_signals xpc_get_signal(struct ksignal *ksig);

void __xpc_handling(void);

/* The thread's registers have been set for a signal's handler. */
static __always_inline void
xpc_handling(void)
{
    if (xpc_thread_in_use())
        __xpc_handling();
}

/* Where a program is to be loaded. Both are 0 for Linux's usual places. */
struct xpc_places
{
    unsigned long image, stack_top;
};

/* These two give an errno. The second follows if a unit has chosen places. */
int xpc_loading(struct linux_binprm *program, struct xpc_places *places);
int xpc_loaded(void);

bool __xpc_shares_space(void);

/* Whether other processes may have the current one's mm_struct. */
static __always_inline bool
xpc_shares_space(void)
{
    return xpc_thread_in_use() && __xpc_shares_space();
}

bool __xpc_is_foreign(const struct vm_area_struct *area);

static __always_inline bool
xpc_is_foreign(const struct vm_area_struct *area)
{
    return xpc_shares_space() && __xpc_is_foreign(area);
}

/* That of the process which the thread is in. */
void *xpc_vdso(void);

void __xpc_cloned(struct task_struct *child);

static __always_inline void
xpc_cloned(struct task_struct *child)
{
    if (static_branch_unlikely(&xpc_in_use))
        __xpc_cloned(child);
}

void xpc_exit(long code, bool last_thread);
void xpc_exec(void);

/* The job's next random bytes. @length is a multiple of 8. */
void xpc_random(void *buffer, size_t length);

void __xpc_unmapped(struct mm_struct *mm, unsigned long start,
                    unsigned long end);
void __xpc_protected(struct vm_area_struct *area);

static __always_inline void
xpc_unmapped(struct mm_struct *mm, unsigned long start, unsigned long end)
{
    if (xpc_thread_in_use())
        __xpc_unmapped(mm, start, end);
}

static __always_inline void
xpc_protected(struct vm_area_struct *area)
{
    if (xpc_thread_in_use())
        __xpc_protected(area);
}

void __xpc_flush_tlbs(struct mm_struct *mm);

/* For x86. NULL stands for every address space. */
static __always_inline void
xpc_flush_tlbs(struct mm_struct *mm)
{
    if (static_branch_unlikely(&xpc_in_use))
        __xpc_flush_tlbs(mm);
}

/* For RISC-V: a bit for each ASID that must not change. */
extern unsigned long xpc_held_asids[];

#endif /* _LINUX_XPC_H */
