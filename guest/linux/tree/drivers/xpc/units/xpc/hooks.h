/* SPDX-License-Identifier: GPL-2.0 */
/* XPC's table of hooks. Those on the hot paths are inline. */
#ifndef XPC_DRIVER_XPC_HOOKS_H
#define XPC_DRIVER_XPC_HOOKS_H

#include "core/unit.h"
#include "units/xpc/runtime.h"
#include "units/xpc/segment.h"

extern const struct xpc_call xpc_calls[];

void xpc_begin_job(const unsigned long *args);
void xpc_created(struct xpc_process *process);
long xpc_lend(struct xpc_process *process);
void xpc_ending(struct xpc_process *dead);
void xpc_free_process(struct xpc_process *dead);
long xpc_enrol(struct xpc_thread *thread);
void xpc_converted(struct xpc_thread *thread);
void xpc_retiring(struct xpc_thread *thread);
void xpc_retired(struct xpc_thread *thread);
bool xpc_absorb(struct xpc_thread *thread, const struct xpc_fault *fault);
bool xpc_ashmem_missed(const struct xpc_thread *thread,
                       const struct xpc_fault *fault);
bool xpc_ashmem_switch(struct xpc_thread *thread);
bool xpc_excuse(const struct xpc_fault *fault);
bool xpc_blames_caller(const struct xpc_thread *thread,
                       const struct xpc_fault *fault);
void xpc_chain_cut_out(const struct xpc_thread *thread,
                       struct xpc_process *dead);
bool xpc_chain_called_from(const struct xpc_thread *thread, u64 depth,
                           const struct xpc_process *process);
u64 xpc_chain_grace_above(const struct xpc_thread *thread, u64 depth);
void xpc_chain_unwind(struct xpc_thread *thread, long status, u64 depth);
void xpc_chain_trap_return(struct xpc_thread *thread);

static inline void
xpc_calling(struct xpc_thread *thread)
{
    xpc_self(thread)->thread_pointer = xpc_thread_pointer();
}

static inline void
xpc_trapped(struct xpc_thread *thread)
{
    thread->regs[XPC_REG_CAP] = xpc_get(XPC_REG_CAP);
    thread->regs[XPC_REG_LINK] = xpc_get(XPC_REG_LINK);
}

/* The others are constant, or were read on the way into the kernel. */
static inline void
xpc_save(struct xpc_thread *thread)
{
    xpc_save_registers(thread->regs, XPC_REG_SEG_VIRTUAL, XPC_REGS);
}

static inline void
xpc_load(const struct xpc_thread *thread)
{
    xpc_load_registers(thread->regs, 0, XPC_REGS);
}

static inline void
xpc_vacate(const struct xpc_thread *leaving, const struct xpc_thread *coming)
{
    if (!coming)
        xpc_clear_registers(0, XPC_REGS);
}

static inline struct xpc_process *
xpc_identify(const struct xpc_thread *thread)
{
    return xpc_runtime_at(thread->regs[XPC_REG_CAP])->process;
}

static inline pid_t
xpc_tid(const struct xpc_thread *thread)
{
    return xpc_self(thread)->tid;
}

/* A time-out holds for a call of any entry. */
static inline u64
xpc_route(const struct xpc_thread *thread, u64 depth)
{
    return 0;
}

static const struct xpc_unit xpc_hooks = {
    .present = true,
    .calls = xpc_calls,
    .begin_job = xpc_begin_job,
    .created = xpc_created,
    .lend = xpc_lend,
    .ending = xpc_ending,
    .cut_out = xpc_chain_cut_out,
    .ended = xpc_segments_disown,
    .free = xpc_free_process,
    .enrol = xpc_enrol,
    .converted = xpc_converted,
    .retiring = xpc_retiring,
    .retired = xpc_retired,
    .unlocking = xpc_finish_evictions,
    .calling = xpc_calling,
    .absorb = xpc_absorb,
    .settle = xpc_ashmem_switch,
    .excuse = xpc_excuse,
    .may_settle = xpc_ashmem_missed,
    .trapped = xpc_trapped,
    .save = xpc_save,
    .load = xpc_load,
    .vacate = xpc_vacate,
    .identify = xpc_identify,
    .in_call = xpc_linked,
    .depth = xpc_link_depth,
    .tid = xpc_tid,
    .called_from = xpc_chain_called_from,
    .route = xpc_route,
    .grace_above = xpc_chain_grace_above,
    .unwind = xpc_chain_unwind,
    .trap_return = xpc_chain_trap_return,
    .blames_caller = xpc_blames_caller,
};

#endif /* XPC_DRIVER_XPC_HOOKS_H */
