// SPDX-License-Identifier: GPL-2.0
/* The life of a process, from its first kernel call to its last visitor. */

#include <linux/fdtable.h>
#include <linux/fs_struct.h>
#include <linux/sched/mm.h>
#include <linux/sched/task.h>

#include "core/main.h"
#include "core/memory.h"
#include "core/process.h"
#include "core/units.h"

LIST_HEAD(xpc_processes);
LIST_HEAD(xpc_threads);
static LIST_HEAD(unreferenced);
/* By their pids. */
static DEFINE_XARRAY(sharers);

struct xpc_process *
xpc_process_of(const struct task_struct *task)
{
    return (task->mm ? READ_ONCE(task->mm->xpc) : NULL)
               ?: xa_load(&sharers, task->tgid);
}

long
xpc_process_share(struct xpc_process *process)
{
    if (xa_insert(&sharers, process->leader->tgid, process, GFP_KERNEL))
        return XPC_ENOSPACE;
    WRITE_ONCE(process->mm->xpc, NULL);
    return XPC_OK;
}

void
xpc_process_forget(struct xpc_process *process)
{
    WRITE_ONCE(process->mm->xpc, NULL);
    xa_erase(&sharers, process->leader->tgid);
}

struct xpc_process *
xpc_own_process(void)
{
    struct xpc_process *process;

    if (current->xpc)
        return current->xpc->home;
    process = xpc_process_of(current);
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
    process->end = TASK_SIZE_MAX;
    process->grace = XPC_GRACE;
    xpc_tell_all(created, process);
    list_add_tail(&process->link, &xpc_processes);
    smp_store_release(&process->mm->xpc, process);
    return process;
}

/* Keeps the current thread's resources for those that will call @process. */
long
xpc_process_lend(struct xpc_process *process)
{
    long refusal = xpc_ask_all(lend, process);

    if (refusal || process->files)
        return refusal;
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

void
xpc_process_put(struct xpc_process *process)
{
    if (--process->refs)
        return;
    list_add(&process->link, &unreferenced);
    xpc_tell_all(released, process);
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
        xpc_tell_all(free, process);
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
