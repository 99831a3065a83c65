// SPDX-License-Identifier: GPL-2.0
/* A thread's engine registers: made at first use, switched, and given up. */

#include "codoms/codoms.h"

LIST_HEAD(xpc_threads);

static const u64 no_registers[XPC_ALL_REGS];

struct registers
{
    u8 first, end;
};

/* The registers that each kind has beside XPC's. */
static const struct registers extras[][2] = {
    [XPC_KIND_DOMAINS] = {{XPC_REG_SPACE, XPC_REG_FROM + 1},
                          {XPC_REG_DCS_BASE, XPC_ALL_REGS}},
    [XPC_KIND_SKYBRIDGE] = {{XPC_REG_EPTP_LIST, XPC_REG_EPT_IDENTITY + 1}},
};

static void
load(const u64 *regs, struct registers range)
{
    for (; range.first < range.end; range.first++)
        xpc_set(range.first, regs[range.first]);
}

static void
save(u64 *regs, struct registers range)
{
    for (; range.first < range.end; range.first++)
        regs[range.first] = xpc_get(range.first);
}

static void
load_extras(const u64 *regs, enum xpc_kind kind)
{
    load(regs, extras[kind][0]);
    load(regs, extras[kind][1]);
}

void
xpc_thread_load(const struct xpc_thread *thread)
{
    load(thread->regs, (struct registers){0, XPC_REGS});
    load_extras(thread->regs, thread->kind);
    if (thread->kind == XPC_KIND_DOMAINS)
        codoms_switch_cache(thread);
}

/* The others are constant, or were read on the way into the kernel. */
void
xpc_thread_save(struct xpc_thread *thread)
{
    save(thread->regs, (struct registers){XPC_REG_SEG_VIRTUAL, XPC_REGS});
    save(thread->regs, extras[thread->kind][0]);
    save(thread->regs, extras[thread->kind][1]);
}

/* Leaves nothing of @leaving for a thread that does not load it again. */
static void
replace(const struct xpc_thread *leaving, const struct xpc_thread *coming)
{
    if (leaving && (!coming || coming->kind != leaving->kind))
        load_extras(no_registers, leaving->kind);
    if (coming)
        xpc_thread_load(coming);
    else
        load(no_registers, (struct registers){0, XPC_REGS});
}

void
__xpc_switch(struct task_struct *prev, struct task_struct *next)
{
    struct xpc_thread *leaving = prev->xpc;

    if (leaving && !leaving->holds_lock)
        xpc_thread_save(leaving);
    if (leaving && xpc_in_call(leaving))
        xpc_count(XPC_SWITCHES_IN_CALLS, 1);
    replace(leaving, next->xpc);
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
    xpc_thread_load(thread);
    return XPC_OK;
}

long
xpc_thread_conform(void)
{
    long refusal = xpc_thread_enrol();
    struct xpc_thread *thread = current->xpc;
    void *stack;

    if (refusal || thread->kind == thread->home->kind)
        return refusal;
    if (thread->home->kind == XPC_KIND_DOMAINS) {
        stack = xpc_alloc_pages(CODOMS_DCS_BYTES);
        if (!stack)
            return XPC_ENOSPACE;
        thread->regs[XPC_REG_SPACE] = thread->home->domains->tag;
        thread->regs[XPC_REG_DCS_BASE] = thread->regs[XPC_REG_DCS_TOP] =
            __pa(stack);
        thread->regs[XPC_REG_DCS_LIMIT] = __pa(stack) + CODOMS_DCS_BYTES;
    } else if (IS_ENABLED(CONFIG_X86)) {
        sky_equip(thread);
    }
    thread->regs[XPC_REG_ENTRY_TABLE_SIZE] = 0;
    thread->kind = thread->home->kind;
    return XPC_OK;
}

/* A thread with no engine state would run outside its process's domains. */
void
__xpc_cloned(struct task_struct *child)
{
    struct xpc_process *process;

    rcu_read_lock();
    process = child->mm ? READ_ONCE(child->mm->xpc) : NULL;
    if (process && READ_ONCE(process->kind) != XPC_KIND_PLAIN)
        set_tsk_thread_flag(child, TIF_NOTIFY_SIGNAL);
    rcu_read_unlock();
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
    replace(thread, NULL);
    if (thread->kind == XPC_KIND_DOMAINS)
        xpc_free_pages(__va(thread->regs[XPC_REG_DCS_BASE]), CODOMS_DCS_BYTES);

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
