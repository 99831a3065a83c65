// SPDX-License-Identifier: GPL-2.0
/*
 * Time-outs. The caller keeps the thread. The call goes on in the callee's
 * guest, whose thread-local storage it already has, and that ends when the
 * call does.
 */

#include "core/deadline.h"
#include "core/lock.h"
#include "core/process.h"
#include "core/visit.h"
#include "units/codoms/dipc.h"
#include "units/codoms/hooks.h"

long
dipc_limit_call(struct xpc_thread *thread, u64 cycles, u64 address)
{
    const struct dipc_proxy *proxy = dipc_proxy_at(address);
    long refusal = XPC_OK;

    if (!cycles)
        return xpc_deadline_set(thread, 0, 0);
    if (!proxy || !dipc_can_time_out(proxy->target.policy))
        return XPC_EINVAL;
    /* A call within a process has no guest otherwise. */
    if (!proxy->crosses_processes && proxy->process == thread->in->codoms.id)
        refusal = dipc_await_guest(thread, proxy->process, true);
    return refusal ?: xpc_deadline_set(thread, cycles, proxy->entry);
}

static struct xpc_thread *
successor(const struct xpc_thread *thread, const struct dipc_proxy *proxy)
{
    return dipc_guest_for(thread, proxy->process, !proxy->crosses_processes);
}

static bool
has_stay(const struct dipc_proxy *proxy)
{
    return proxy->crosses_processes ||
           proxy->target.policy & DIPC_STACK_CONFIDENTIALITY;
}

/* Whether the two halves would share a stack, or a guest. */
bool
dipc_entangled(const struct xpc_thread *thread, u64 depth)
{
    const struct dipc_proxy *kept, *lent;
    u64 low, high;

    if (!thread->codoms.block)
        return false;
    lent = dipc_proxy_of(thread, depth + 1);
    if (!successor(thread, lent))
        return true;
    for (high = depth + 1; high <= dipc_depth(thread); high++) {
        lent = dipc_proxy_of(thread, high);
        if (lent->crosses_processes &&
            lent->process == thread->home->codoms.id)
            return true;
        for (low = dipc_first(thread); has_stay(lent) && low <= depth; low++) {
            kept = dipc_proxy_of(thread, low);
            if ((has_stay(kept) && kept->domain == lent->domain) ||
                (lent->crosses_processes && kept->process == lent->process))
                return true;
        }
    }
    return false;
}

/* Each stay and guest that the calls from @floor on have in use. */
static void
hand_over_stays(struct xpc_thread *thread, struct xpc_thread *to, u64 floor)
{
    const struct dipc_proxy *proxy;
    struct dipc_stay *stay, *next;
    struct xpc_thread *guest;

    for (; floor <= dipc_depth(thread); floor++) {
        proxy = dipc_proxy_of(thread, floor);
        list_for_each_entry_safe(stay, next, &thread->codoms.visits, link)
        {
            if (proxy->crosses_processes
                    ? stay->process == proxy->process
                    : has_stay(proxy) && stay->visit->tag == proxy->domain)
                list_move(&stay->link, &to->codoms.guest->stays);
        }
        guest = dipc_guest_for(thread, proxy->process, false);
        if (guest && proxy->crosses_processes)
            guest->codoms.guest->visitor = to;
    }
    to->codoms.guest->visitor = to;
    dipc_index(thread);
}

/* The guest's block and DCS are idle above their tops, which it sets itself.
 */
static void
hand_over_frames(struct xpc_thread *thread, struct xpc_thread *to, u64 floor)
{
    const u64 shift = to->codoms.dcs - thread->codoms.dcs;
    const struct dipc_block *block = thread->codoms.block;
    struct dipc_guest *guest = to->codoms.guest;
    struct dipc_frame *frame;
    u64 depth;

    memcpy(to->codoms.dcs, thread->codoms.dcs,
           block->dcs_next - __pa(thread->codoms.dcs));
    for (depth = floor; depth <= dipc_depth(thread); depth++) {
        frame = &to->codoms.block->frames[depth];
        *frame = block->frames[depth];
        frame->dcs_top += shift;
        frame->dcs_base += shift;
        frame->dcs_limit += shift;
        frame->dcs_next += shift;
    }
    /* On the return the proxy finds no stack and no caller, and so faults. */
    frame = &to->codoms.block->frames[floor];
    frame->return_address = frame->stack_pointer = 0;
    frame->owner = DIPC_ADDRESS(to, home);
    frame->process = to->home->codoms.id;

    memcpy(guest->regs, thread->regs, sizeof(guest->regs));
    guest->regs[XPC_REG_DCS_TOP] += shift;
    guest->regs[XPC_REG_DCS_BASE] += shift;
    guest->regs[XPC_REG_DCS_LIMIT] += shift;
    guest->kcs_top = dipc_frame_address(to, dipc_depth(thread));
    guest->process = block->process;
    guest->owner = block->owner;
    guest->dcs_next = block->dcs_next + shift;
    guest->floor = floor;
}

void
dipc_split(struct xpc_thread *thread, u64 depth)
{
    struct xpc_thread *to =
        successor(thread, dipc_proxy_of(thread, depth + 1));
    const struct dipc_frame *left = dipc_crossing(thread, depth);
    struct dipc_block *block = thread->codoms.block;

    xpc_arch_capture(&to->codoms.guest->context);
    hand_over_frames(thread, to, depth + 1);
    hand_over_stays(thread, to, depth + 1);
    xpc_announce();

    if (left) {
        block->process = left->process;
        xpc_arch_set_thread_pointer(left->thread_pointer);
    }
    block->kcs_top = dipc_frame_address(thread, depth + 1);
    /* The proxy hides these only if its policy says so. */
    memset(&thread->regs[XPC_REG_CAPABILITIES], 0,
           DIPC_CAP_STACK * CODOMS_CAP_BYTES);
    dipc_leave_call(thread, XPC_ETIMEOUT);
}

long
dipc_take_over(struct xpc_thread *thread)
{
    struct dipc_guest *guest = thread->codoms.guest;
    struct dipc_block *block = thread->codoms.block;
    u64 *regs = thread->regs;

    guest->own = *current_pt_regs();
    xpc_arch_resume(&guest->context);
    regs[XPC_REG_ARRIVING] = guest->regs[XPC_REG_ARRIVING];
    regs[XPC_REG_FROM] = guest->regs[XPC_REG_FROM];
    memcpy(&regs[XPC_REG_DCS_BASE], &guest->regs[XPC_REG_DCS_BASE],
           (XPC_ALL_REGS - XPC_REG_DCS_BASE) * sizeof(*regs));
    block->kcs_top = guest->kcs_top;
    block->process = guest->process;
    block->owner = guest->owner;
    block->dcs_next = guest->dcs_next;
    thread->codoms.floor = guest->floor;
    list_splice_init(&guest->stays, &thread->codoms.visits);
    dipc_index(thread);
    xpc_arrive(thread, dipc_identify(thread));
    return XPC_ANSWERED;
}
