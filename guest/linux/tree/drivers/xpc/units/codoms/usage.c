// SPDX-License-Identifier: GPL-2.0
/*
 * A process pays for the time and the page faults of its visitors. Linux finds
 * out where time goes at its ticks, and those come through here like any trap.
 */

#include "units/codoms/hooks.h"

/* As what its threads had used when they ended. Unsigned sums may wrap. */
static void
add(struct xpc_process *process, const struct dipc_usage *usage, u64 run,
    s64 sign)
{
    struct signal_struct *signal = process->leader->signal;

    write_seqlock(&signal->stats_lock);
    signal->utime += sign * usage->user;
    signal->stime += sign * usage->system;
    signal->sum_sched_runtime += sign * run;
    signal->min_flt += sign * usage->minor_faults;
    signal->maj_flt += sign * usage->major_faults;
    write_sequnlock(&signal->stats_lock);
}

void
dipc_account(struct xpc_thread *thread)
{
    const struct dipc_usage now = {current->utime, current->stime,
                                   current->min_flt, current->maj_flt};
    struct dipc_usage *before = &thread->codoms.counted;
    const struct dipc_usage more = {now.user - before->user,
                                    now.system - before->system,
                                    now.minor_faults - before->minor_faults,
                                    now.major_faults - before->major_faults};
    u64 run;

    *before = now;
    if (thread->in == thread->home ||
        !(more.user | more.system | more.minor_faults | more.major_faults))
        return;
    /* A tick counts whole, however little of it the thread has run. */
    run = min(more.user + more.system,
              current->se.sum_exec_runtime - thread->codoms.time_given);
    thread->codoms.time_given += run;
    add(thread->home, &more, run, -1);
    add(thread->in, &more, run, 1);
}
