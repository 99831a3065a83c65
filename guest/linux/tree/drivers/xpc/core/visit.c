// SPDX-License-Identifier: GPL-2.0
/*
 * The split thread state. A call moves a thread to another process unseen, so
 * on each entry to the kernel its unit says whose address space, files and
 * credentials it is to be served with.
 *
 * A visit takes no reference. A process that dies brings every thread into the
 * kernel first, and gives one to each that it finds inside.
 */

#include <linux/cred.h>
#include <linux/mmu_context.h>
#include <linux/sched/mm.h>
#include <linux/sched/task.h>
#include <linux/wait_bit.h>

#include "core/catcher.h"
#include "core/main.h"
#include "core/process.h"
#include "core/units.h"
#include "core/visit.h"

void
xpc_use(struct mm_struct *mm, struct files_struct *files, struct fs_struct *fs)
{
    struct mm_struct *old = current->mm;

    sync_mm_rss(old);
    task_lock(current);
    current->mm = current->active_mm = mm;
    current->files = files;
    current->fs = fs;
    membarrier_update_current_mm(mm);
    switch_mm(old, mm, current);
    task_unlock(current);
}

/* Those that it has now: a server may give up privileges at any time. */
static void
act_as(struct xpc_thread *thread, struct xpc_process *process)
{
    const struct cred *theirs;

    if (thread->cred)
        revert_creds(thread->cred);
    thread->cred = NULL;
    if (process == thread->home)
        return;
    theirs = get_task_cred(process->leader);
    thread->cred = override_creds(theirs);
    put_cred(theirs);
}

void
xpc_visit(struct xpc_thread *thread, struct xpc_process *process)
{
    if (process == thread->in)
        return;
    if (thread->in == thread->home) {
        thread->mm = current->mm;
        thread->files = current->files;
        thread->fs = current->fs;
    }
    if (process == thread->home) {
        xpc_use(thread->mm, thread->files, thread->fs);
    } else {
        xpc_use(process->mm, process->files, process->fs);
        xpc_count(XPC_VISITS, 1);
    }
    act_as(thread, process);
    thread->in = process;
}

void
xpc_arrive(struct xpc_thread *thread, struct xpc_process *process)
{
    struct xpc_process *left = thread->in;

    local_irq_disable();
    xpc_visit(thread, process);
    local_irq_enable();
    if (thread->stranded) {
        WRITE_ONCE(left->stranded, left->stranded - 1);
        smp_mb();
        wake_up_var(&left->stranded);
        xpc_process_put(left);
    }
    thread->stranded = false;
    xpc_catchers_drop(thread, xpc_level_of(thread).depth + 1);

    /* Its own signals may have been held back. */
    spin_lock_irq(&current->sighand->siglock);
    recalc_sigpending();
    spin_unlock_irq(&current->sighand->siglock);
}

void
__xpc_enter_from_user(void)
{
    struct xpc_thread *thread = current->xpc;
    struct xpc_process *process;

    xpc_tell_all(trapped, thread);
    xpc_arch_entered();
    process = xpc_ask_own(identify, thread);
    xpc_visit(thread, process);
    if (thread->cred &&
        current_cred() != rcu_access_pointer(process->leader->real_cred))
        act_as(thread, process);
}
