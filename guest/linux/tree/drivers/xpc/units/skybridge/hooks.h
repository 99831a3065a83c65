/* SPDX-License-Identifier: GPL-2.0 */
/* SkyBridge's table of hooks. Those on the hot paths are inline. */
#ifndef XPC_DRIVER_SKYBRIDGE_HOOKS_H
#define XPC_DRIVER_SKYBRIDGE_HOOKS_H

#include "core/unit.h"
#include "units/skybridge/sky.h"

extern const struct xpc_call skybridge_calls[];

void sky_ending(struct xpc_process *process);
void sky_released(struct xpc_process *dead);
bool sky_guard_code(struct pt_regs *regs, unsigned int nr, long *answer);
long sky_equip(struct xpc_thread *thread);
void sky_count_calls(struct xpc_thread *thread);
bool sky_absorb(struct xpc_thread *thread, const struct xpc_fault *fault);
struct xpc_process *sky_identify(const struct xpc_thread *thread);
bool sky_away(const struct xpc_thread *thread);
bool sky_called_from(const struct xpc_thread *thread, u64 depth,
                     const struct xpc_process *process);
u64 sky_route(const struct xpc_thread *thread, u64 depth);
u64 sky_grace_above(const struct xpc_thread *thread, u64 depth);
void sky_unwind(struct xpc_thread *thread, long status, u64 depth);

static inline void
sky_begin_job(const unsigned long *args)
{
    sky_scans = args[2];
}

static inline void
sky_save(struct xpc_thread *thread)
{
    if (sky_used_by(thread))
        xpc_save_registers(thread->regs, XPC_REG_EPTP_LIST,
                           XPC_REG_EPT_TABLES + 1);
}

static inline void
sky_load(const struct xpc_thread *thread)
{
    if (sky_used_by(thread))
        xpc_load_registers(thread->regs, XPC_REG_EPTP_LIST,
                           XPC_REG_EPT_TABLES + 1);
}

static inline void
sky_vacate(const struct xpc_thread *leaving, const struct xpc_thread *coming)
{
    if (sky_used_by(leaving) && !sky_used_by(coming))
        xpc_clear_registers(XPC_REG_EPTP_LIST, XPC_REG_EPT_TABLES + 1);
}

/* Whoever shares a member's memory, as a child of vfork() does, is guarded. */
static inline bool
sky_runs_on_scanned_code(const struct xpc_thread *thread)
{
    struct xpc_process *process;
    bool scanned;

    if (sky_used_by(thread))
        return true;
    rcu_read_lock();
    process = READ_ONCE(current->mm->xpc);
    scanned = process && READ_ONCE(process->unit) == XPC_UNIT_skybridge;
    rcu_read_unlock();
    return scanned;
}

static inline bool
sky_filter(struct xpc_thread *thread, struct pt_regs *regs, unsigned int nr,
           long *answer)
{
    return sky_runs_on_scanned_code(thread) &&
           sky_guard_code(regs, nr, answer);
}

static inline bool
sky_passing(const struct xpc_thread *thread)
{
    return sky_used_by(thread) && sky_in_trampoline(thread);
}

static inline bool
sky_uncounted(const struct xpc_thread *thread)
{
    return sky_used_by(thread) && sky_away(thread);
}

static inline u64
sky_depth(const struct xpc_thread *thread)
{
    return sky_away(thread) ? thread->skybridge.depth : 0;
}

/* No return can be made to trap. */
static inline void
sky_poll(struct xpc_thread *thread)
{
    thread->polls = true;
}

/* The client chose the buffer's size. */
static inline bool
sky_blames_caller(const struct xpc_thread *thread,
                  const struct xpc_fault *fault)
{
    return (fault->cause == XPC_FAULT_LOAD ||
            fault->cause == XPC_FAULT_STORE) &&
           sky_past_buffer(fault->detail);
}

static const struct xpc_unit skybridge_hooks = {
    .present = IS_ENABLED(CONFIG_X86),
    .calls = skybridge_calls,
    .begin_job = sky_begin_job,
    .ending = sky_ending,
    .released = sky_released,
    .equip = sky_equip,
    .locked = sky_count_calls,
    .absorb = sky_absorb,
    .save = sky_save,
    .load = sky_load,
    .vacate = sky_vacate,
    .filter = sky_filter,
    .passing = sky_passing,
    .uncounted = sky_uncounted,
    .identify = sky_identify,
    .in_call = sky_away,
    .depth = sky_depth,
    .called_from = sky_called_from,
    .route = sky_route,
    .grace_above = sky_grace_above,
    .unwind = sky_unwind,
    .trap_return = sky_poll,
    .blames_caller = sky_blames_caller,
};

#endif /* XPC_DRIVER_SKYBRIDGE_HOOKS_H */
