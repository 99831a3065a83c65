// SPDX-License-Identifier: GPL-2.0
/* Open calls: finding them, and what the trampoline cannot finish by itself.
 */

#include "sky.h"

/* A thread's open calls. Each leads to the one before by its @outer. */
struct chain
{
    struct sky_connection *last;
    u64 depth;
};

static u64
saved_stack(const struct sky_connection *c)
{
    return READ_ONCE(SKY_WORD(c->out, SKY_OUT_STACK));
}

/* A call's saved stack pointer lies on the stack of the call it was made from.
 */
static bool
follows(const struct xpc_thread *thread, struct sky_connection *last,
        const struct sky_connection *c)
{
    u64 stack = saved_stack(c);

    if (!last)
        return c->client == thread->home->sky &&
               c->maker == thread->task->pid && stack && !sky_in_spans(stack);
    if (c->client != last->host || !sky_has_stack(last, stack))
        return false;
    /* Clients write these rows, and could make them go round. */
    while (last && last != c)
        last = last->outer;
    return !last;
}

static struct chain
trace(const struct xpc_thread *thread)
{
    struct chain chain = {};
    struct sky_connection *c;
    unsigned long number;

    do {
        xa_for_each(&sky_connections, number, c)
        {
            if (!follows(thread, chain.last, c))
                continue;
            c->outer = chain.last;
            chain = (struct chain){c, chain.depth + 1};
            break;
        }
    } while (c);
    return chain;
}

/* The last of its first @depth calls, or NULL for none. */
static struct sky_connection *
call_at(struct chain chain, u64 depth)
{
    for (; chain.depth > depth; chain.depth--)
        chain.last = chain.last->outer;
    return chain.last;
}

u64
sky_depth(const struct xpc_thread *thread)
{
    return trace(thread).depth;
}

/* In the trampoline, the stack may be another address space's. */
bool
sky_away(const struct xpc_thread *thread)
{
    return thread->in != thread->home || sky_in_trampoline(thread) ||
           sky_in_spans(task_pt_regs(thread->task)->sp);
}

bool
sky_passing(const struct xpc_thread *thread)
{
    return sky_in_trampoline(thread);
}

/* Each span begins with its stack's guard page. */
bool
sky_past_buffer(u64 address)
{
    return sky_in_spans(address) &&
           address % BIT_ULL(SKY_SPAN_SHIFT) >= PAGE_SIZE;
}

u64
sky_grace_above(const struct xpc_thread *thread, u64 depth)
{
    struct chain chain = trace(thread);
    struct sky_connection *c;
    u64 most = 0;

    for (c = chain.last; chain.depth > depth; c = c->outer, chain.depth--) {
        if (!c->host->dead)
            most = max(most, c->host->process->grace);
    }
    return most;
}

struct xpc_process *
sky_identify(u64 identity_page)
{
    return ((struct sky_member *)__va(identity_page))->process;
}

/* Sets the registers as VMFUNC would. */
static void
select_ept(struct xpc_thread *thread, struct sky_member *host)
{
    thread->regs[XPC_REG_EPT_HOST] = host->root;
    thread->regs[XPC_REG_EPT_IDENTITY] = __pa(host);
}

void
sky_equip(struct xpc_thread *thread)
{
    struct sky_member *own = thread->home->sky;

    thread->regs[XPC_REG_EPTP_LIST] = __pa(own->list);
    thread->regs[XPC_REG_EPT_GUEST] = own->root;
    select_ept(thread, own);
}

static void
enter(struct xpc_thread *thread, struct sky_member *host)
{
    select_ept(thread, host);
    xpc_arrive(thread, host->process);
}

/* Whether @process made the call that is open after the first @depth. */
bool
sky_called_from(const struct xpc_thread *thread, u64 depth,
                const struct xpc_process *process)
{
    struct chain chain = trace(thread);
    struct sky_member *client;

    if (depth >= chain.depth)
        return false;
    client = call_at(chain, depth + 1)->client;
    return !client->dead && client->process == process;
}

/* Undoes what the trampoline did for the calls from the @depth'th on. */
static void
close_calls(struct chain chain, u64 depth)
{
    u64 stack = current_pt_regs()->sp, pointer, *lock;
    struct sky_connection *c;

    for (c = chain.last; c && chain.depth >= depth;
         c = c->outer, chain.depth--) {
        /* A lock is this thread's only if it has run on that stack. */
        lock = sky_has_stack(c, stack)
                   ? sky_byte(&c->pages, SKY_STACK_BYTES - SKY_FRAME_BYTES)
                   : NULL;
        if (lock)
            WRITE_ONCE(*lock, 0);
        stack = saved_stack(c);
        pointer = READ_ONCE(SKY_WORD(c->out, SKY_OUT_THREAD_POINTER));
        if (pointer && pointer < TASK_SIZE_MAX)
            xpc_arch_set_thread_pointer(pointer);
        if (chain.depth > depth)
            WRITE_ONCE(SKY_WORD(c->out, SKY_OUT_STACK), 0);
    }
}

/* With nowhere to return to, a thread can only end with its process. */
static void
give_up(struct xpc_thread *thread, int status)
{
    struct pt_regs *regs = current_pt_regs();

    regs->ip = regs->sp = 0;
    enter(thread, thread->home->sky);
    xpc_process_kill(thread->home, status);
}

/* Fails the innermost of the first @depth calls whose client lives. */
static void
unwind(struct xpc_thread *thread, struct chain chain, u64 depth, long status)
{
    struct pt_regs *regs = current_pt_regs();
    struct sky_connection *failed;

    depth = min(depth, chain.depth);
    for (failed = call_at(chain, depth); failed && failed->client->dead;
         failed = failed->outer)
        depth--;
    close_calls(chain, depth);
    xpc_arch_clear_registers(regs);
    thread->raised.pending = false;
    xpc_count(XPC_UNWOUND, 1);
    if (!failed)
        return give_up(thread, SIGKILL);
    regs->bx = SKY_TRAMPOLINE + SKY_OUT + (failed->row << SKY_ROW_SHIFT);
    regs->dx = status;
    regs->ip = SKY_TRAMPOLINE + SKY_RETURN;
    regs->sp = saved_stack(failed);
    thread->depth = depth - 1;
    enter(thread, failed->client);
}

void
sky_unwind(struct xpc_thread *thread, long status, u64 depth)
{
    struct chain chain = trace(thread);
    struct sky_member *in = thread->in->sky;

    /* A stale slot had led it astray. The trampoline will ask the way. */
    if (thread->stranded && depth == U64_MAX && !thread->home->dead &&
        sky_in_trampoline(thread) && chain.last && chain.last->host != in &&
        chain.last->client != in)
        enter(thread, thread->home->sky);
    else
        unwind(thread, chain, depth == U64_MAX ? depth : depth + 1, status);
}

/* The trampoline was entered by another way than its start. */
static long
crash(struct xpc_thread *thread)
{
    thread->home->fault =
        (struct xpc_fault){XPC_FAULT_VMFUNC, current_pt_regs()->ip};
    thread->home->fault_signal = SIGILL;
    give_up(thread, SIGILL);
    return XPC_EPERM;
}

static bool
from_trampoline(const struct xpc_thread *thread)
{
    return thread->kind == XPC_KIND_SKYBRIDGE && sky_in_trampoline(thread);
}

/* VMFUNC did not lead to @target. Returns the slot that now does. */
long
sky_switch(struct xpc_thread *thread, u32 target)
{
    struct sky_member *home = thread->home->sky, *host;
    struct sky_connection *c;
    struct chain chain;
    long slot;

    if (!from_trampoline(thread))
        return XPC_EPERM;
    chain = trace(thread);
    for (c = chain.last; c && c->host->id != target;)
        c = c->outer;
    if (!chain.last || (!c && target != home->id))
        return crash(thread);
    host = c ? c->host : home;
    slot = host->dead ? XPC_EDEAD : host == home ? 0 : sky_list_load(home, c);
    if (slot < 0) {
        unwind(thread, chain, chain.depth, slot);
        return 0;
    }
    enter(thread, host);
    return slot;
}

/* A key was wrong. */
long
sky_refuse(struct xpc_thread *thread)
{
    struct chain chain;

    if (!from_trampoline(thread))
        return XPC_EPERM;
    chain = trace(thread);
    if (!chain.last)
        return crash(thread);
    unwind(thread, chain, chain.depth, XPC_EPERM);
    return 0;
}
