/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a unit may do. It leaves out the hooks that it has no use for.
 */
#ifndef XPC_DRIVER_CORE_UNIT_H
#define XPC_DRIVER_CORE_UNIT_H

#include "core/calls.h"

struct seq_file;

struct xpc_unit
{
    /* Whether this kernel has it. If not, none of the rest is linked. */
    bool present;
    /* By their numbers: XPC_SYS_CALLS rows. */
    const struct xpc_call *calls;

    /* Every unit hears of these, whichever the process uses. */

    void (*begin_job)(const unsigned long *args);
    /* Its lines of /proc/xpc. */
    void (*show)(struct seq_file *file);

    /* exec is about to lay out a program, and then has done so. No lock. */
    long (*loading)(struct linux_binprm *program, struct xpc_places *places);
    long (*loaded)(void);
    /* The current task's child is about to run. No lock, and it cannot sleep.
     */
    void (*cloned)(struct task_struct *child);

    void (*created)(struct xpc_process *process);
    /* Others' threads are about to be let in. */
    long (*lend)(struct xpc_process *process);
    /* In this order. Only `cut_out` runs stopped, for each thread in a call.
     */
    void (*ending)(struct xpc_process *dead);
    void (*cut_out)(const struct xpc_thread *thread, struct xpc_process *dead);
    void (*ended)(struct xpc_process *dead);
    /* It has lost its last thread and visitor. `free` is without the lock. */
    void (*released)(struct xpc_process *dead);
    void (*free)(struct xpc_process *dead);

    long (*enrol)(struct xpc_thread *thread);
    /* If the unit is its process's, gives the thread the registers for it. */
    long (*equip)(struct xpc_thread *thread);
    /* The thread has taken up another unit than the first. */
    void (*converted)(struct xpc_thread *thread);
    /* While it still has its registers, and then when it has none. */
    void (*retiring)(struct xpc_thread *thread);
    void (*retired)(struct xpc_thread *thread);

    void (*locked)(struct xpc_thread *thread);
    void (*unlocking)(void);
    /* Before a kernel call that takes the lock. */
    void (*calling)(struct xpc_thread *thread);
    /* A signal's handler may be about to run. */
    void (*interrupted)(struct xpc_thread *thread);
    /* True if the program is not to hear of the fault. @thread may be NULL. */
    bool (*absorb)(struct xpc_thread *thread, const struct xpc_fault *fault);
    /* The same for thread->raised, which it may also change. */
    bool (*settle)(struct xpc_thread *thread);
    /* True if a fault that nothing handles has only failed the instruction, */
    bool (*excuse)(const struct xpc_fault *fault);
    /* or only the call, though its caller is not to blame. */
    bool (*contain)(struct xpc_thread *thread, const struct xpc_fault *fault);
    /* True if the call after the first @depth cannot time out just now. */
    bool (*entangled)(const struct xpc_thread *thread, u64 depth);

    /* And of these, without the lock. */

    /* On entry from user mode, with interrupts off. */
    void (*trapped)(struct xpc_thread *thread);
    void (*save)(struct xpc_thread *thread);
    void (*load)(const struct xpc_thread *thread);
    /* Clears the registers that @coming, which may be NULL, will not load. */
    void (*vacate)(const struct xpc_thread *leaving,
                   const struct xpc_thread *coming);
    /* True if it has answered a system call, before the core's own rules. */
    bool (*screen)(struct xpc_thread *thread, struct pt_regs *regs,
                   unsigned int nr, long *answer);
    /* The same after those. @thread may be NULL. */
    bool (*filter)(struct xpc_thread *thread, struct pt_regs *regs,
                   unsigned int nr, long *answer);
    /* That call is over, and the kernel is about to deal with signals. */
    void (*returning)(struct xpc_thread *thread);
    /* Its registers have been set for a signal's handler. */
    void (*handling)(struct xpc_thread *thread);
    /* Whether the engine checks the kernel's accesses for the thread. */
    bool (*checks_accesses)(const struct xpc_thread *thread);
    void (*unmapped)(struct mm_struct *mm, u64 start, u64 end);
    void (*protected)(struct vm_area_struct *area);
    /* True if the fault only asked for what the unit has now supplied. */
    bool (*refill)(const struct xpc_fault *fault);
    /* Whether `settle` is to see a fault that comes outside any call. */
    bool (*may_settle)(const struct xpc_thread *thread,
                       const struct xpc_fault *fault);
    /* Whether a cause of its own is a SIGSEGV, and not a SIGILL. */
    bool (*denies_access)(u64 cause);
    /* Whether a call is half made, and cannot be unwound just now. */
    bool (*passing)(const struct xpc_thread *thread);
    /* Whether `depth` is right only under the lock. */
    bool (*uncounted)(const struct xpc_thread *thread);

    /*
     * The thread's own unit answers these, or else the first. The first four
     * need no lock.
     */

    /* The process that the thread is in, by the engine's registers. */
    struct xpc_process *(*identify)(const struct xpc_thread *thread);
    bool (*in_call)(const struct xpc_thread *thread);
    u64 (*depth)(const struct xpc_thread *thread);
    /* The thread whose thread-local storage a callee has. */
    pid_t (*tid)(const struct xpc_thread *thread);
    /* These three are about the call that is open after the first @depth. */
    bool (*called_from)(const struct xpc_thread *thread, u64 depth,
                        const struct xpc_process *process);
    /* The way that it went, for a time-out that names one. */
    u64 (*route)(const struct xpc_thread *thread, u64 depth);
    /* The longest grace of its callee and of those after. */
    u64 (*grace_above)(const struct xpc_thread *thread, u64 depth);
    /* Back to a live caller at @depth or less. U64_MAX fails only the last. */
    void (*unwind)(struct xpc_thread *thread, long status, u64 depth);
    /* Sees to it that the kernel runs once the outermost call has returned. */
    void (*trap_return)(struct xpc_thread *thread);
    /* Whether a callee's fault comes of what its caller has handed it. */
    bool (*blames_caller)(const struct xpc_thread *thread,
                          const struct xpc_fault *fault);
};

#endif /* XPC_DRIVER_CORE_UNIT_H */
