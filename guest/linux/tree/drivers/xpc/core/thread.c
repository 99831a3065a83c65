// SPDX-License-Identifier: GPL-2.0
/* A thread's engine registers: made at first use, switched, and given up. */

#include "core/thread.h"
#include "core/catcher.h"
#include "core/deadline.h"
#include "core/death.h"
#include "core/lock.h"
#include "core/main.h"
#include "core/memory.h"
#include "core/process.h"
#include "core/units.h"

void
__xpc_switch(struct task_struct *prev, struct task_struct *next)
{
    struct xpc_thread *leaving = prev->xpc;

    if (leaving && !leaving->holds_lock)
        xpc_tell_all(save, leaving);
    if (leaving && xpc_in_call(leaving))
        xpc_count(XPC_SWITCHES_IN_CALLS, 1);
    if (leaving)
        xpc_tell_all(vacate, leaving, next->xpc);
    if (next->xpc)
        xpc_tell_all(load, next->xpc);
}

long
xpc_thread_enrol(void)
{
    struct xpc_process *home;
    struct xpc_thread *thread;
    long refusal;

    if (current->xpc)
        return XPC_OK;
    if (current->io_uring)
        return XPC_EBUSY;
    home = xpc_own_process();
    if (IS_ERR(home))
        return PTR_ERR(home);
    if (!home->root)
        home->root = xpc_arch_get_root(home->mm);
    thread = home->root ? xpc_alloc(sizeof(*thread)) : NULL;
    if (!thread)
        return XPC_ENOSPACE;
    thread->task = current;
    thread->home = thread->in = home;
    refusal = xpc_ask_all(enrol, thread);
    if (refusal) {
        xpc_free(thread);
        return refusal;
    }

    home->refs++;
    INIT_LIST_HEAD(&thread->catchers);
    xpc_deadlines_init(thread);
    list_add(&thread->link, &xpc_threads);
    static_branch_enable(&xpc_in_use);
    thread->holds_lock = true;
    current->xpc = thread;
    xpc_tell_all(load, thread);
    return XPC_OK;
}

long
xpc_thread_conform(void)
{
    long refusal = xpc_thread_enrol();
    struct xpc_thread *thread = current->xpc;

    if (refusal || thread->unit == thread->home->unit)
        return refusal;
    refusal = xpc_ask_all(equip, thread);
    if (refusal)
        return refusal;
    thread->unit = thread->home->unit;
    xpc_tell_all(converted, thread);
    return XPC_OK;
}

static int
rouse_if_at_home(void *data)
{
    struct xpc_process *process = data;
    struct xpc_thread *thread;
    struct task_struct *task;
    bool rings = false;

    list_for_each_entry(thread, &xpc_threads, link)
    {
        if (thread->home == process && xpc_in_call(thread))
            return XPC_EBUSY;
    }
    rcu_read_lock();
    for_each_thread(process->leader, task)
    {
        rings |= task->io_uring || task->flags & PF_IO_WORKER;
        set_notify_signal(task);
    }
    rcu_read_unlock();
    return rings ? XPC_EBUSY : XPC_OK;
}

long
xpc_process_convert(struct xpc_process *process, enum xpc_unit_id unit)
{
    long refusal;

    if (process->unit || process->files)
        return XPC_EBUSY;
    /* First, so that a thread that is being made is roused here or there. */
    WRITE_ONCE(process->unit, unit);
    refusal = xpc_stopped(rouse_if_at_home, process);
    if (refusal)
        WRITE_ONCE(process->unit, 0);
    return refusal;
}

/* A thread with no engine state would run without its process's unit. */
void
__xpc_cloned(struct task_struct *child)
{
    struct xpc_process *process;

    rcu_read_lock();
    xpc_tell_all(cloned, child);
    process = xpc_process_of(child);
    if (process && READ_ONCE(process->unit))
        set_tsk_thread_flag(child, TIF_NOTIFY_SIGNAL);
    rcu_read_unlock();
}

static void
retire(struct xpc_thread *thread)
{
    xpc_tell_all(retiring, thread);
    xpc_deadlines_free(thread);
    xpc_catchers_drop(thread, 0);
    list_del(&thread->link);
    current->xpc = NULL;
    xpc_tell_all(vacate, thread, NULL);
    xpc_tell_all(retired, thread);
    xpc_process_put(thread->home);
    xpc_free(thread);
}

static void
leave(bool with_process, int status)
{
    struct xpc_thread *thread = current->xpc;
    struct xpc_process *home;

    if (!thread && !xpc_process_of(current))
        return;
    xpc_lock();
    if (thread && xpc_in_call(thread))
        xpc_unwind(thread, XPC_EDEAD, 0);
    home = thread ? thread->home : xpc_process_of(current);
    if (with_process && home && same_thread_group(home->leader, current)) {
        home->refs++;
        xpc_process_end(home, status);
        xpc_await_stranded(home);
        xpc_process_put(home);
    }
    if (thread)
        retire(thread);
    xpc_unlock();
}

void
xpc_exit(long code, bool last_thread)
{
    struct signal_struct *signal = current->signal;

    if (signal->flags & SIGNAL_GROUP_EXIT) {
        /* The lock waits for whoever is still setting the code. */
        spin_lock_irq(&current->sighand->siglock);
        code = signal->group_exit_code;
        spin_unlock_irq(&current->sighand->siglock);
        last_thread = true;
    }
    leave(last_thread, code);
}

void
xpc_exec(void)
{
    leave(true, 0);
}
