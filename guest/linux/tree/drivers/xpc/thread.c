// SPDX-License-Identifier: GPL-2.0
/* A thread's engine registers: made at first use, switched, and given up. */

#include "driver.h"

LIST_HEAD(xpc_threads);

static const u64 no_registers[XPC_REGS];

static void
load(const u64 *regs)
{
    unsigned int reg;

    for (reg = 0; reg < XPC_REGS; reg++)
        xpc_set(reg, regs[reg]);
}

void
xpc_thread_load(const struct xpc_thread *thread)
{
    load(thread->regs);
}

/* The others are constant, or were read on the way into the kernel. */
void
xpc_thread_save(struct xpc_thread *thread)
{
    unsigned int reg;

    for (reg = XPC_REG_SEG_VIRTUAL; reg <= XPC_REG_SEG_LIST; reg++)
        thread->regs[reg] = xpc_get(reg);
}

void
__xpc_switch(struct task_struct *prev, struct task_struct *next)
{
    struct xpc_thread *leaving = prev->xpc;

    if (leaving && !leaving->holds_lock)
        xpc_thread_save(leaving);
    if (leaving && xpc_in_call(leaving))
        xpc_count(XPC_SWITCHES_IN_CALLS, 1);
    load(next->xpc ? next->xpc->regs : no_registers);
}

static size_t
link_stack_bytes(void)
{
    return xpc_get(XPC_INFO_LINK_DEPTH) * XPC_LINK_BYTES;
}

long
xpc_thread_enrol(void)
{
    struct xpc_process *home;
    struct xpc_thread *thread;
    void *link;
    u64 *regs;

    if (current->xpc)
        return XPC_OK;
    home = xpc_own_process();
    if (IS_ERR(home))
        return PTR_ERR(home);
    if (xpc_entries_init() || xpc_process_engage(home))
        return XPC_ENOSPACE;
    thread = xpc_alloc(sizeof(*thread));
    link = xpc_alloc_pages(link_stack_bytes());
    if (thread && link)
        thread->own = current == home->leader ? xpc_runtime_main(home)
                                              : xpc_runtime_create(home);
    if (!thread || !thread->own) {
        xpc_free_pages(link, link_stack_bytes());
        xpc_free(thread);
        return XPC_ENOSPACE;
    }

    thread->task = current;
    thread->home = thread->in = home;
    home->refs++;
    thread->own->tid = task_pid_vnr(current);
    INIT_LIST_HEAD(&thread->catchers);
    xpc_deadlines_init(thread);
    regs = thread->regs;
    regs[XPC_REG_ENTRY_TABLE] = __pa(xpc_table);
    regs[XPC_REG_ENTRY_TABLE_SIZE] = xpc_table_size;
    regs[XPC_REG_CAP] = xpc_identity(thread->own);
    regs[XPC_REG_LINK] = regs[XPC_REG_LINK_BASE] = __pa(link);
    regs[XPC_REG_LINK_LIMIT] = __pa(link) + link_stack_bytes();
    regs[XPC_REG_SEG_LIST] = __pa(home->slots);
    list_add(&thread->link, &xpc_threads);

    static_branch_enable(&xpc_in_use);
    thread->holds_lock = true;
    current->xpc = thread;
    return XPC_OK;
}

static void
retire(struct xpc_thread *thread)
{
    struct xpc_runtime *own = thread->own;

    if (xpc_active_relay(thread).virt) {
        xpc_segment_drop(thread);
        xpc_segments_settle(thread);
    }
    xpc_deadlines_free(thread);
    xpc_catchers_drop(thread, 0);
    list_del(&thread->link);
    current->xpc = NULL;
    load(no_registers);

    xpc_runtime_drop(own);
    if (!own->handles_calls && own != thread->home->main)
        xpc_runtime_free(own);
    xpc_free_pages(__va(thread->regs[XPC_REG_LINK_BASE]), link_stack_bytes());
    xpc_process_put(thread->home);
    xpc_free(thread);
}

static void
leave(bool with_process, int status)
{
    struct xpc_thread *thread = current->xpc;
    struct xpc_process *home;

    if (!thread && !(current->mm && READ_ONCE(current->mm->xpc)))
        return;
    xpc_lock();
    if (thread && xpc_in_call(thread))
        xpc_unwind(thread, XPC_EDEAD, 0);
    home = thread ? thread->home : current->mm->xpc;
    if (with_process && home && same_thread_group(home->leader, current))
        xpc_process_end(home, status);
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
