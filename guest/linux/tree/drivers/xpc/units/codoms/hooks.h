/* SPDX-License-Identifier: GPL-2.0 */
/* CODOMs' table of hooks. Those on the hot paths are inline. */
#ifndef XPC_DRIVER_CODOMS_HOOKS_H
#define XPC_DRIVER_CODOMS_HOOKS_H

#include "core/unit.h"
#include "units/codoms/dipc.h"

extern const struct xpc_call codoms_calls[];

bool codoms_refill(const struct xpc_fault *fault);
void codoms_show(struct seq_file *file);
void codoms_unmapped(struct mm_struct *mm, u64 start, u64 end);
void codoms_protected(struct vm_area_struct *area);
long codoms_equip(struct xpc_thread *thread);
void codoms_retired(struct xpc_thread *thread);
void codoms_interrupted(struct xpc_thread *thread);
void codoms_handling(struct xpc_thread *thread);
long codoms_return_from_handler(struct xpc_thread *thread,
                                struct pt_regs *regs, u32 caller);
void codoms_created(struct xpc_process *process);
void codoms_free_process(struct xpc_process *dead);
bool codoms_begin_call(struct xpc_thread *thread, struct pt_regs *regs,
                       unsigned int nr, long *answer);

long dipc_loading(struct linux_binprm *program, struct xpc_places *places);
long dipc_loaded(void);
void dipc_cloned(struct task_struct *child);
void dipc_ending(struct xpc_process *dead);
void dipc_released(struct xpc_process *dead);
void dipc_account(struct xpc_thread *thread);
pid_t dipc_tid(const struct xpc_thread *thread);
bool dipc_called_from(const struct xpc_thread *thread, u64 depth,
                      const struct xpc_process *process);
bool dipc_entangled(const struct xpc_thread *thread, u64 depth);
void dipc_unwind(struct xpc_thread *thread, long status, u64 depth);
bool dipc_settle(struct xpc_thread *thread);
bool dipc_contain(struct xpc_thread *thread, const struct xpc_fault *fault);
bool dipc_blames_caller(const struct xpc_thread *thread,
                        const struct xpc_fault *fault);

static inline bool
codoms_used_by(const struct xpc_thread *thread)
{
    return thread && thread->unit == XPC_UNIT_codoms;
}

static inline void
codoms_save(struct xpc_thread *thread)
{
    if (!codoms_used_by(thread))
        return;
    xpc_save_registers(thread->regs, XPC_REG_SPACE, XPC_REG_FROM + 1);
    xpc_save_registers(thread->regs, XPC_REG_DCS_BASE, XPC_ALL_REGS);
}

static inline void
codoms_load(const struct xpc_thread *thread)
{
    if (!codoms_used_by(thread))
        return;
    xpc_load_registers(thread->regs, XPC_REG_SPACE, XPC_REG_THREAD_BLOCK + 1);
    xpc_load_registers(thread->regs, XPC_REG_DCS_BASE, XPC_ALL_REGS);
    xpc_set(XPC_REG_KERNEL_CALLER, thread->codoms.caller);
    codoms_switch_cache(thread);
}

static inline void
codoms_vacate(const struct xpc_thread *leaving,
              const struct xpc_thread *coming)
{
    if (!codoms_used_by(leaving) || codoms_used_by(coming))
        return;
    xpc_clear_registers(XPC_REG_SPACE, XPC_REG_THREAD_BLOCK + 1);
    xpc_clear_registers(XPC_REG_DCS_BASE, XPC_ALL_REGS);
}

static inline bool
codoms_screen(struct xpc_thread *thread, struct pt_regs *regs, unsigned int nr,
              long *answer)
{
    return codoms_used_by(thread) &&
           codoms_begin_call(thread, regs, nr, answer);
}

static inline void
codoms_trapped(struct xpc_thread *thread)
{
    if (thread->codoms.caller)
        codoms_act_for(thread, 0);
    if (!thread->codoms.block)
        return;
    dipc_account(thread);
    if (dipc_lost(thread))
        set_thread_flag(TIF_NOTIFY_SIGNAL);
}

/*
 * A signal's frame goes where the stack pointer says. Among other processes,
 * it is written as by the default domain, which has the end of the block for
 * good.
 */
static inline void
codoms_returning(struct xpc_thread *thread)
{
    if (codoms_used_by(thread))
        codoms_act_for(thread, thread->codoms.block ? thread->in->end - 1 : 0);
}

/* A thread that is in a dead process counts as at home, until it is unwound.
 */
static inline struct xpc_process *
dipc_identify(const struct xpc_thread *thread)
{
    const struct dipc_block *block = thread->codoms.block;

    return (block ? dipc_member(block->process) : NULL) ?: thread->home;
}

static inline bool
dipc_in_call(const struct xpc_thread *thread)
{
    return dipc_depth(thread) || thread->codoms.floor || dipc_passing(thread);
}

static inline u64
dipc_route(const struct xpc_thread *thread, u64 depth)
{
    return dipc_proxy_of(thread, depth + 1)->entry;
}

/* A callee that has timed out runs to its end in any case. */
static inline u64
dipc_grace_above(const struct xpc_thread *thread, u64 depth)
{
    return 0;
}

/* No return is made to trap. */
static inline void
dipc_poll(struct xpc_thread *thread)
{
    thread->polls = true;
}

static inline bool
codoms_denies_access(u64 cause)
{
    return cause >= XPC_FAULT_DOMAIN_LOAD && cause <= XPC_FAULT_DOMAIN_JUMP;
}

static const struct xpc_unit codoms_hooks = {
    .present = true,
    .calls = codoms_calls,
    .show = codoms_show,
    .loading = dipc_loading,
    .loaded = dipc_loaded,
    .cloned = dipc_cloned,
    .created = codoms_created,
    .ending = dipc_ending,
    .released = dipc_released,
    .free = codoms_free_process,
    .equip = codoms_equip,
    .retired = codoms_retired,
    .interrupted = codoms_interrupted,
    .settle = dipc_settle,
    .contain = dipc_contain,
    .entangled = dipc_entangled,
    .trapped = codoms_trapped,
    .save = codoms_save,
    .load = codoms_load,
    .vacate = codoms_vacate,
    .screen = codoms_screen,
    .returning = codoms_returning,
    .handling = codoms_handling,
    .checks_accesses = codoms_used_by,
    .unmapped = codoms_unmapped,
    .protected = codoms_protected,
    .refill = codoms_refill,
    .denies_access = codoms_denies_access,
    .passing = dipc_passing,
    .identify = dipc_identify,
    .in_call = dipc_in_call,
    .depth = dipc_depth,
    .tid = dipc_tid,
    .called_from = dipc_called_from,
    .route = dipc_route,
    .grace_above = dipc_grace_above,
    .unwind = dipc_unwind,
    .trap_return = dipc_poll,
    .blames_caller = dipc_blames_caller,
};

#endif /* XPC_DRIVER_CODOMS_HOOKS_H */
