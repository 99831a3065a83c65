// SPDX-License-Identifier: GPL-2.0
/* The life of a process, from its first kernel call to its last visitor. */

#include <linux/fdtable.h>
#include <linux/fs_struct.h>
#include <linux/sched/mm.h>
#include <linux/sched/task.h>

#include "codoms/codoms.h"

#define SEG_LIST_BYTES (XPC_SLOTS * XPC_SLOT_BYTES)

LIST_HEAD(xpc_processes);
static LIST_HEAD(unreferenced);

struct xpc_process *
xpc_own_process(void)
{
    struct xpc_process *process;

    if (current->xpc)
        return current->xpc->home;
    process = current->mm->xpc;
    /* A child of vfork() has the address space, but is another process. */
    if (current->vfork_done ||
        (process && !same_thread_group(process->leader, current)))
        return ERR_PTR(XPC_EPERM);
    if (process)
        return process;

    process = xpc_alloc(sizeof(*process));
    if (!process)
        return ERR_PTR(XPC_ENOSPACE);
    process->refs = 1;
    process->place = -1;
    process->leader = get_task_struct(current->group_leader);
    process->mm = current->mm;
    mmgrab(process->mm);
    INIT_LIST_HEAD(&process->runtimes);
    INIT_LIST_HEAD(&process->lock_words);
    process->grace = XPC_GRACE;
    list_add_tail(&process->link, &xpc_processes);
    smp_store_release(&process->mm->xpc, process);
    return process;
}

/* Gives it what the engine needs to switch to it. */
long
xpc_process_engage(struct xpc_process *process)
{
    if (!process->slots)
        process->slots = xpc_alloc_pages(SEG_LIST_BYTES);
    if (process->slots && !process->root)
        process->root = xpc_arch_get_root(process->mm);
    return process->root ? XPC_OK : XPC_ENOSPACE;
}

/* Keeps the current thread's resources for those that will call @process. */
long
xpc_process_lend(struct xpc_process *process)
{
    if (process->files)
        return XPC_OK;
    spin_lock(&current->fs->lock);
    if (!current->fs->in_exec) {
        process->fs = current->fs;
        process->fs->users++;
    }
    spin_unlock(&current->fs->lock);
    if (!process->fs)
        return XPC_EBUSY;
    mmget(process->mm);
    process->files = current->files;
    /* With a count of one, fdget() would take each visitor to be alone. */
    atomic_add(2, &process->files->count);
    return XPC_OK;
}

static void
stop_lending(struct xpc_process *process)
{
    bool last;

    mmput(process->mm);
    atomic_dec(&process->files->count);
    put_files_struct(process->files);
    spin_lock(&process->fs->lock);
    last = !--process->fs->users;
    spin_unlock(&process->fs->lock);
    if (last)
        free_fs_struct(process->fs);
}

static int
rouse_if_at_home(void *data)
{
    struct xpc_process *process = data;
    struct xpc_thread *thread;
    struct task_struct *task;

    list_for_each_entry(thread, &xpc_threads, link)
    {
        if (thread->home == process && xpc_in_call(thread))
            return XPC_EBUSY;
    }
    rcu_read_lock();
    for_each_thread(process->leader, task) set_notify_signal(task);
    rcu_read_unlock();
    return XPC_OK;
}

long
xpc_process_convert(struct xpc_process *process, enum xpc_kind kind)
{
    long refusal;

    if (process->kind != XPC_KIND_PLAIN || process->files)
        return XPC_EBUSY;
    /* First, so that a thread that is being made is roused here or there. */
    WRITE_ONCE(process->kind, kind);
    refusal = xpc_stopped(rouse_if_at_home, process);
    if (refusal)
        WRITE_ONCE(process->kind, XPC_KIND_PLAIN);
    return refusal;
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

/* None of its own threads will run its code again. */
void
xpc_process_end(struct xpc_process *process, int status)
{
    struct xpc_runtime *runtime;

    if (process->dead)
        return;
    process->dead = true;
    list_del(&process->link);
    xpc_job_leave(process, status);
    list_for_each_entry(runtime, &process->runtimes, link)
        xpc_runtime_drop(runtime);
    if (IS_ENABLED(CONFIG_X86) && process->sky)
        sky_drop(process->sky);
    if (process->root) {
        xpc_finish_evictions();
        xpc_cut_out(process);
        xpc_segments_disown(process);
    }
    WRITE_ONCE(process->mm->xpc, NULL);
    xpc_process_put(process);
}

void
xpc_process_put(struct xpc_process *process)
{
    if (--process->refs)
        return;
    list_add(&process->link, &unreferenced);
    if (IS_ENABLED(CONFIG_X86) && process->sky)
        sky_release();
}

void
xpc_take_released(struct list_head *released)
{
    list_splice_init(&unreferenced, released);
}

/* Closing a process's files can take any time, so this is outside the lock. */
void
xpc_free_released(struct list_head *released)
{
    struct xpc_process *process, *next;

    list_for_each_entry_safe(process, next, released, link)
    {
        while (!list_empty(&process->runtimes))
            xpc_runtime_free(list_first_entry(&process->runtimes,
                                              struct xpc_runtime, link));
        xpc_free_lock_words(process);
        if (process->domains)
            codoms_free(process->domains);
        xpc_free_pages(process->slots, SEG_LIST_BYTES);
        if (process->root)
            xpc_arch_put_root(process->mm);
        if (process->files)
            stop_lending(process);
        mmdrop(process->mm);
        put_task_struct(process->leader);
        xpc_count(XPC_OBJECTS, -1);
        kfree_rcu(process, rcu);
    }
}
