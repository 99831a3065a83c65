// SPDX-License-Identifier: GPL-2.0
/* Open calls: finding them, and what the trampoline cannot finish by itself.
 */

#include "core/claims.h"
#include "core/death.h"
#include "core/lock.h"
#include "core/main.h"
#include "core/process.h"
#include "core/visit.h"
#include "units/skybridge/hooks.h"
#include "units/skybridge/sky.h"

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

static struct sky_link
link_of(const void *table, xpc_word number)
{
    const struct sky_connection *c = xa_load(&sky_connections, number);

    if (!c)
        return (struct sky_link){};
    return (struct sky_link){(uintptr_t)c->client, (uintptr_t)c->host,
                             c->maker, sky_buffer(c)};
}

static xpc_word
saved_stack_of(const void *table, xpc_word number)
{
    return saved_stack(xa_load(&sky_connections, number));
}

static struct chain
trace(const struct xpc_thread *thread)
{
    /* Scratch under the driver's lock, as each connection's @outer is. */
    static unsigned short calls[SKY_SPANS_MAX];
    const struct sky_tracing tracing = {
        .link = link_of,
        .saved_stack = saved_stack_of,
        .thread = thread->task->pid,
        .home = (uintptr_t)thread->home->skybridge.member,
        .stack_pointer = task_pt_regs(thread->task)->sp,
        .calls = calls,
        .room = ARRAY_SIZE(calls),
    };
    const u64 depth = sky_trace(&tracing);
    struct chain chain = {};
    struct sky_connection *c;

    while (chain.depth < depth) {
        c = xa_load(&sky_connections, calls[chain.depth++]);
        c->outer = chain.last;
        chain.last = c;
    }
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

void
sky_count_calls(struct xpc_thread *thread)
{
    if (sky_used_by(thread))
        thread->skybridge.depth = sky_away(thread) ? trace(thread).depth : 0;
}

/* In the trampoline, the stack may be another address space's. */
bool
sky_away(const struct xpc_thread *thread)
{
    return thread->in != thread->home || sky_in_trampoline(thread) ||
           sky_in_spans(task_pt_regs(thread->task)->sp);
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

/* By the identity page of its EPT. */
struct xpc_process *
sky_identify(const struct xpc_thread *thread)
{
    return ((struct sky_member *)__va(xpc_get(XPC_REG_EPT_IDENTITY)))->process;
}

/* Sets the registers as VMFUNC would. */
static void
select_ept(struct xpc_thread *thread, struct sky_member *host)
{
    thread->regs[XPC_REG_EPT_HOST] = host->root;
    thread->regs[XPC_REG_EPT_IDENTITY] = __pa(host);
    thread->regs[XPC_REG_EPT_TABLES] =
        sky_ept_tables(thread->home->skybridge.member, host);
}

long
sky_equip(struct xpc_thread *thread)
{
    struct sky_member *own = thread->home->skybridge.member;

    if (thread->home->unit != XPC_UNIT_skybridge)
        return XPC_OK;
    thread->regs[XPC_REG_EPTP_LIST] = __pa(own->list);
    thread->regs[XPC_REG_EPT_GUEST] = own->root;
    select_ept(thread, own);
    return XPC_OK;
}

static void
enter(struct xpc_thread *thread, struct sky_member *host)
{
    select_ept(thread, host);
    xpc_arrive(thread, host->process);
}

/* The client's row of the connection. */
u64
sky_route(const struct xpc_thread *thread, u64 depth)
{
    struct chain chain = trace(thread);

    return depth < chain.depth ? call_at(chain, depth + 1)->row : U64_MAX;
}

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

/* Anywhere else, a client can choose the stack pointer. */
static bool
serves(const struct xpc_thread *thread, struct chain chain)
{
    return chain.last && !sky_in_trampoline(thread) &&
           chain.last->host == thread->in->skybridge.member;
}

static void
note_claims(const struct xpc_thread *rival, const struct xpc_thread *thread)
{
    struct chain chain = trace(rival);
    enum sky_claim claim =
        sky_claim_of(serves(rival, chain),
                     sky_in_trampoline(rival) &&
                         sky_in_spans(task_pt_regs(rival->task)->sp),
                     rival->home == thread->home);
    struct sky_connection *c;

    for (c = chain.last; c; c = c->outer)
        c->claim = max(c->claim, claim);
}

/* Whether some of the calls that a thread seems to be in are another's. */
static int
is_contested(void *thread)
{
    enum sky_claim strongest = SKY_CLAIM_NONE;
    struct xpc_thread *rival;
    struct sky_connection *c;
    unsigned long number;
    bool sound = true;

    xa_for_each(&sky_connections, number, c) c->claim = SKY_CLAIM_NONE;
    list_for_each_entry(rival, &xpc_threads, link)
    {
        if (rival != thread && sky_used_by(rival))
            note_claims(rival, thread);
    }
    for (c = trace(thread).last; c; c = c->outer) {
        strongest = max(strongest, c->claim);
        sound &= !c->outer || sky_has_stack(c->outer, saved_stack(c));
    }
    return sky_yields_to(strongest, sound);
}

/* Undoes what the trampoline did for the calls from the @depth'th on. */
static void
close_calls(struct xpc_thread *thread, struct chain chain, u64 depth)
{
    u64 stack = serves(thread, chain) ? current_pt_regs()->sp : 0, pointer,
        *lock;
    struct sky_connection *c;

    for (c = chain.last; c && chain.depth >= depth;
         c = c->outer, chain.depth--) {
        /* A lock is this thread's only if it has run on that stack. */
        lock = sky_has_stack(c, stack)
                   ? sky_byte(&c->pages, SKY_STACK_BYTES - SKY_FRAME_BYTES)
                   : NULL;
        if (lock) {
            WRITE_ONCE(*(s32 *)&SKY_WORD(lock, XPC_HOLDER_OFFSET),
                       XPC_HOLDER_VOID);
            if (!c->host->dead)
                xpc_abandon_claims(
                    c->host->process,
                    READ_ONCE(SKY_WORD(lock, XPC_HOLDER_OFFSET +
                                                 XPC_HOLDER_CLAIMS)));
            smp_store_release(lock, 0);
        }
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
    enter(thread, thread->home->skybridge.member);
    xpc_process_kill(thread->home, status);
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

/* Fails the innermost of the first @depth calls whose client lives. */
static void
unwind(struct xpc_thread *thread, struct chain chain, u64 depth, long status)
{
    struct pt_regs *regs = current_pt_regs();
    struct sky_connection *failed;

    if (chain.depth > 1 && !serves(thread, chain)) {
        if (xpc_stopped(is_contested, thread)) {
            crash(thread);
            return;
        }
        chain = trace(thread);
    }
    depth = min(depth, chain.depth);
    for (failed = call_at(chain, depth); failed && failed->client->dead;
         failed = failed->outer)
        depth--;
    close_calls(thread, chain, depth);
    xpc_arch_clear_registers(regs);
    thread->raised.pending = false;
    xpc_count(XPC_UNWOUND, 1);
    if (!failed)
        return give_up(thread, SIGKILL);
    regs->bx = sky_row(SKY_OUT, failed->row);
    regs->dx = status;
    regs->ip = SKY_TRAMPOLINE + SKY_RETURN;
    regs->sp = saved_stack(failed);
    thread->skybridge.depth = depth - 1;
    enter(thread, failed->client);
}

void
sky_unwind(struct xpc_thread *thread, long status, u64 depth)
{
    struct chain chain = trace(thread);
    struct sky_member *in = thread->in->skybridge.member;

    /* A stale slot had led it astray. The trampoline will ask the way. */
    if (thread->stranded && depth == U64_MAX && !thread->home->dead &&
        sky_in_trampoline(thread) && chain.last && chain.last->host != in &&
        chain.last->client != in)
        enter(thread, thread->home->skybridge.member);
    else
        unwind(thread, chain, depth == U64_MAX ? depth : depth + 1, status);
}

/* VMFUNC did not lead to @target. Returns the slot that now does. */
long
sky_switch(struct xpc_thread *thread, u32 target)
{
    struct sky_member *home = thread->home->skybridge.member, *host;
    struct sky_connection *c;
    struct chain chain;
    long slot;

    if (!sky_passing(thread))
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

    if (!sky_passing(thread))
        return XPC_EPERM;
    chain = trace(thread);
    if (!chain.last)
        return crash(thread);
    unwind(thread, chain, chain.depth, XPC_EPERM);
    return 0;
}

/* The trampoline will see that it has not moved, and ask for the switch. */
bool
sky_absorb(struct xpc_thread *thread, const struct xpc_fault *fault)
{
    if (fault->cause != XPC_FAULT_VMFUNC || !sky_passing(thread))
        return false;
    current_pt_regs()->ip = fault->pc + XPC_VMFUNC_BYTES;
    return true;
}
