// SPDX-License-Identifier: GPL-2.0
/* Time-outs of calls, and the time that a dead process's call may still take.
 */

#include <linux/math64.h>

#include "core/deadline.h"
#include "core/memory.h"
#include "core/units.h"

/* How soon to look again at a deadline that passed outside any call. */
#define POLL_NS (20 * NSEC_PER_USEC)
#define SIGNAL_POLL_NS (100 * NSEC_PER_USEC)
/* A callee that is cut short may hold locks, so it gets a chance to finish. */
#define ORPHAN_MS 100

/* Calls from @level by @route are unwound once the time has passed. */
struct deadline
{
    struct list_head link;
    struct xpc_level level;
    u64 route;
    ktime_t expires;
    /* The time has passed while no call could be cut short. */
    bool missed;
    /* The time has passed once, and the callees are in their grace. */
    bool overdue;
};

static enum hrtimer_restart
ring(struct hrtimer *timer)
{
    set_notify_signal(container_of(timer, struct xpc_thread, timer)->task);
    return HRTIMER_NORESTART;
}

void
xpc_deadlines_init(struct xpc_thread *thread)
{
    INIT_LIST_HEAD(&thread->deadlines);
    hrtimer_init(&thread->timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
    thread->timer.function = ring;
}

static void
drop(struct deadline *deadline)
{
    list_del(&deadline->link);
    xpc_free(deadline);
}

/* True if the one at @depth itself was overdue. */
static bool
drop_from(struct xpc_thread *thread, u64 depth)
{
    struct deadline *deadline, *next;
    bool late = false;

    list_for_each_entry_safe(deadline, next, &thread->deadlines, link)
    {
        late |= deadline->level.depth == depth && deadline->overdue;
        if (deadline->level.depth >= depth)
            drop(deadline);
    }
    return late;
}

static u64
nanoseconds(u64 cycles)
{
    return mul_u64_u64_div_u64(xpc_timeout_cycles(cycles), NSEC_PER_SEC,
                               xpc_get(XPC_INFO_CLOCK));
}

static void
set_timer(struct xpc_thread *thread)
{
    ktime_t first = thread->last_moment ?: KTIME_MAX;
    struct deadline *deadline;

    list_for_each_entry(deadline, &thread->deadlines, link) first =
        min(first, deadline->expires);
    if (thread->polls)
        first = min(first, ktime_get() + SIGNAL_POLL_NS);
    if (first == KTIME_MAX)
        hrtimer_cancel(&thread->timer);
    else
        hrtimer_start(&thread->timer, first, HRTIMER_MODE_ABS);
}

/*
 * With 0 cycles, only clears it. XPC_ETIMEOUT if the last call under one ended
 * late. Needs no lock.
 */
long
xpc_deadline_set(struct xpc_thread *thread, u64 cycles, u64 route)
{
    bool late = drop_from(thread, xpc_level_of(thread).depth);
    struct deadline *deadline = NULL;

    if (cycles)
        deadline = xpc_alloc(sizeof(*deadline));
    if (deadline) {
        deadline->level = xpc_level_of(thread);
        deadline->route = route;
        deadline->expires = ktime_get() + nanoseconds(cycles);
        list_add_tail(&deadline->link, &thread->deadlines);
    }
    set_timer(thread);
    if (cycles && !deadline)
        return XPC_ENOSPACE;
    return late ? XPC_ETIMEOUT : XPC_OK;
}

/* Whether whoever ran at @level is still there, or waiting for a callee. */
static bool
is_open(const struct xpc_thread *thread, struct xpc_level level)
{
    struct xpc_level here = xpc_level_of(thread);

    if (level.depth >= here.depth)
        return level.depth == here.depth && level.process == here.process;
    return xpc_ask_own(called_from, thread, level.depth, level.process);
}

static bool
can_strike(const struct xpc_thread *thread, const struct deadline *deadline)
{
    return deadline->level.depth < xpc_level_of(thread).depth &&
           !xpc_ask_all(passing, thread) &&
           !xpc_ask_all(entangled, thread, deadline->level.depth);
}

bool
xpc_deadline_missed(const struct xpc_thread *thread)
{
    const struct deadline *deadline;

    list_for_each_entry(deadline, &thread->deadlines, link)
    {
        if (deadline->level.depth == xpc_level_of(thread).depth)
            return deadline->missed;
    }
    return false;
}

/* Once for each deadline. */
static bool
reprieve(const struct xpc_thread *thread, struct deadline *deadline)
{
    u64 grace = deadline->overdue
                    ? 0
                    : xpc_ask_own(grace_above, thread, deadline->level.depth);

    deadline->overdue = true;
    deadline->expires = ktime_get() + nanoseconds(grace);
    return grace;
}

static void
check_last_moment(struct xpc_thread *thread, ktime_t now)
{
    if (!thread->home->dead || !xpc_in_call(thread))
        return;
    if (!thread->last_moment)
        thread->last_moment = ktime_add_ms(now, ORPHAN_MS);
    if (thread->last_moment <= now)
        xpc_unwind(thread, XPC_EDEAD, 0);
}

void
xpc_deadlines_check(struct xpc_thread *thread)
{
    struct deadline *deadline, *next;
    ktime_t now = ktime_get();

    check_last_moment(thread, now);
    /* Outermost first. Unwinding closes the levels of those that follow. */
    list_for_each_entry_safe(deadline, next, &thread->deadlines, link)
    {
        if (!is_open(thread, deadline->level) &&
            !xpc_ask_all(passing, thread)) {
            drop(deadline);
        } else if (deadline->expires > now) {
            continue;
        } else if (!can_strike(thread, deadline)) {
            deadline->missed = true;
            deadline->expires = now + POLL_NS;
        } else if (xpc_ask_own(route, thread, deadline->level.depth) !=
                   deadline->route) {
            drop(deadline);
        } else if (!reprieve(thread, deadline)) {
            xpc_unwind(thread, XPC_ETIMEOUT, deadline->level.depth);
            drop(deadline);
        }
    }
    set_timer(thread);
}

void
xpc_deadlines_free(struct xpc_thread *thread)
{
    hrtimer_cancel(&thread->timer);
    drop_from(thread, 0);
}
