// SPDX-License-Identifier: GPL-2.0
/* The end of a process, and of the calls into it and out of it. */

#include <linux/wait_bit.h>

#include "core/death.h"
#include "core/job.h"
#include "core/lock.h"
#include "core/process.h"
#include "core/units.h"

static int
cut_out(void *data)
{
    struct xpc_process *dead = data;
    struct xpc_thread *thread;

    list_for_each_entry(thread, &xpc_threads, link)
    {
        if (!xpc_in_call(thread))
            continue;
        xpc_tell_all(cut_out, thread, dead);
        if (thread->in == dead) {
            thread->stranded = true;
            dead->stranded++;
            dead->refs++;
        }
        if (thread->in == dead || thread->home == dead)
            set_notify_signal(thread->task);
    }
    return XPC_OK;
}

/*
 * Whoever has waited for a process must find its files closed, and so its
 * sockets' names free. A stranded thread would keep them until it next ran.
 */
void
xpc_await_stranded(struct xpc_process *dead)
{
    while (dead->stranded) {
        xpc_unlock();
        wait_var_event(&dead->stranded, !READ_ONCE(dead->stranded));
        xpc_lock();
    }
}

/* None of its own threads will run its code again. */
void
xpc_process_end(struct xpc_process *process, int status)
{
    if (process->dead)
        return;
    process->dead = true;
    list_del(&process->link);
    xpc_job_leave(process, status);
    xpc_tell_all(ending, process);
    if (process->root)
        xpc_stopped(cut_out, process);
    xpc_tell_all(ended, process);
    xpc_process_forget(process);
    xpc_process_put(process);
}

void
xpc_process_kill(struct xpc_process *process, int status)
{
    struct signal_struct *signal = process->leader->signal;
    struct task_struct *task;
    unsigned long flags;
    bool first;

    /* Not the leader, which an exec() may be replacing. */
    rcu_read_lock();
    __for_each_thread(signal, task)
    {
        if (!lock_task_sighand(task, &flags))
            continue;
        first = !(signal->flags & SIGNAL_GROUP_EXIT);
        send_signal_locked(SIGKILL, SEND_SIG_PRIV, task, PIDTYPE_TGID);
        if (first)
            signal->group_exit_code = status;
        unlock_task_sighand(task, &flags);
        break;
    }
    rcu_read_unlock();
    xpc_process_end(process, status);
}
