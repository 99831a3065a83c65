// SPDX-License-Identifier: GPL-2.0
/*
 * A thread's first call into a process. It needs thread-local storage and an
 * id there, so that process's manager makes a thread, a guest, which lends it
 * both and sleeps until the visitor has ended.
 */

#include "core/deadline.h"
#include "core/lock.h"
#include "core/memory.h"
#include "core/process.h"
#include "units/codoms/dipc.h"

struct xpc_thread *
dipc_guest_for(const struct xpc_thread *visitor, u64 process, bool spare)
{
    const struct dipc_guest *guest;
    struct xpc_thread *thread;

    list_for_each_entry(thread, &xpc_threads, link)
    {
        guest = thread->codoms.guest;
        if (guest && guest->visitor == visitor && guest->spare == spare &&
            thread->home->codoms.id == process)
            return thread;
    }
    return NULL;
}

long
dipc_await_guest(struct xpc_thread *thread, u64 process, bool spare)
{
    struct dipc_wish *wish = &thread->codoms.wish;
    long answer = XPC_WAIT;

    if (dipc_guest_for(thread, process, spare))
        answer = XPC_OK;
    else if (wish->process == process && wish->refused)
        answer = XPC_ENOSPACE;
    else if (!spare && xpc_deadline_missed(thread))
        answer = XPC_ETIMEOUT;
    if (answer != XPC_WAIT) {
        *wish = (struct dipc_wish){};
    } else if (wish->process != process || wish->spare != spare) {
        *wish = (struct dipc_wish){process, spare};
        xpc_announce();
    }
    return answer;
}

static struct xpc_thread *
waiter_for(const struct xpc_process *process, bool promised)
{
    const struct dipc_wish *wish;
    struct xpc_thread *thread;

    list_for_each_entry(thread, &xpc_threads, link)
    {
        wish = &thread->codoms.wish;
        if (wish->process == process->codoms.id && !wish->refused &&
            wish->promised == promised)
            return thread;
    }
    return NULL;
}

long
dipc_manage(struct xpc_thread *manager, bool failed)
{
    struct xpc_thread *waiter = waiter_for(manager->home, true);

    if (manager->codoms.owes_guest && failed && waiter) {
        waiter->codoms.wish.refused = true;
        xpc_announce();
    }
    waiter = waiter_for(manager->home, false);
    manager->codoms.owes_guest = waiter;
    if (!waiter)
        return XPC_WAIT;
    waiter->codoms.wish.promised = true;
    return XPC_OK;
}

static void
forget_guest(struct xpc_thread *thread)
{
    xpc_free(thread->codoms.guest);
    thread->codoms.guest = NULL;
}

long
dipc_lend_identity(struct xpc_thread *thread)
{
    struct dipc_guest *guest = thread->codoms.guest;
    struct xpc_thread *waiter;

    if (guest && guest->visitor)
        return guest->floor ? XPC_OK : XPC_WAIT;
    forget_guest(thread);
    waiter = guest ? NULL : waiter_for(thread->home, true);
    if (!waiter)
        return XPC_OK;
    xpc_announce();
    guest = thread->codoms.guest = xpc_alloc(sizeof(*guest));
    if (!guest) {
        waiter->codoms.wish.refused = true;
        return XPC_OK;
    }
    INIT_LIST_HEAD(&guest->stays);
    guest->visitor = waiter;
    guest->spare = waiter->codoms.wish.spare;
    guest->thread_pointer = xpc_thread_pointer();
    waiter->codoms.wish = (struct dipc_wish){};
    /* By this the C library knows a visitor. */
    dipc_void_holder(thread->home, guest->thread_pointer);
    return XPC_WAIT;
}

/* Only while no frame can name one. */
static void
forget_the_dead(struct xpc_thread *thread)
{
    struct dipc_stay *stay, *next;

    list_for_each_entry_safe(stay, next, &thread->codoms.visits, link)
    {
        if (!dipc_member(stay->process))
            dipc_free_stay(stay);
    }
    dipc_index(thread);
}

static long
begin_stay(struct xpc_thread *thread, const struct dipc_proxy *proxy)
{
    const struct dipc_stay *stay;
    struct xpc_thread *guest;
    u64 pointer;
    long answer;

    if (!dipc_member(proxy->process))
        return XPC_EDEAD;
    if (dipc_depth(thread) == DIPC_CALL_DEPTH)
        return XPC_ENOSPACE;
    list_for_each_entry(stay, &thread->codoms.visits, link)
    {
        if (stay->visit->tag == proxy->domain)
            return XPC_ENOSPACE; /* its stack is full */
    }
    if (!dipc_depth(thread))
        forget_the_dead(thread);
    stay = dipc_stay_in(thread, proxy->process);
    if (dipc_thread_pointer_in(thread, proxy->process, &pointer))
        return dipc_add_stay(thread, proxy, pointer,
                             stay ? stay->tid : task_pid_vnr(current));
    answer = dipc_await_guest(thread, proxy->process, false);
    if (answer)
        return answer;
    guest = dipc_guest_for(thread, proxy->process, false);
    return dipc_add_stay(thread, proxy, guest->codoms.guest->thread_pointer,
                         task_pid_vnr(guest->task));
}

long
dipc_begin_visit(struct xpc_thread *thread)
{
    struct pt_regs *regs = current_pt_regs();
    const struct dipc_proxy *proxy = dipc_proxy_at(instruction_pointer(regs));
    long answer = proxy ? begin_stay(thread, proxy) : XPC_EPERM;

    if (!proxy || answer == XPC_WAIT)
        return answer;
    thread->codoms.wish = (struct dipc_wish){};
    if (answer)
        thread->codoms.error = answer;
    instruction_pointer_set(regs, answer ? proxy->fail : proxy->retry);
    return XPC_ANSWERED;
}

void
dipc_leave_all(struct xpc_thread *thread)
{
    struct dipc_stay *stay, *next;
    struct xpc_thread *other;

    if (thread->codoms.guest)
        list_splice(&thread->codoms.guest->stays, &thread->codoms.visits);
    list_for_each_entry_safe(stay, next, &thread->codoms.visits, link)
        dipc_free_stay(stay);
    forget_guest(thread);
    thread->codoms.wish = (struct dipc_wish){};
    list_for_each_entry(other, &xpc_threads, link)
    {
        if (other->codoms.guest && other->codoms.guest->visitor == thread) {
            other->codoms.guest->visitor = NULL;
            xpc_announce();
        }
    }
}
