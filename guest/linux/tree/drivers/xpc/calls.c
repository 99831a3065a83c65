// SPDX-License-Identifier: GPL-2.0
/* The kernel calls, which are those of syscall emulation. */

#include <linux/capability.h>
#include <linux/nospec.h>

#include <asm/syscall.h>

#include "codoms/codoms.h"
#ifdef CONFIG_X86
#include "skybridge/sky.h"
#endif

/* What a call needs. Each includes those before it, but for the last. */
enum needs
{
    NOTHING,
    ENGINE,
    LOCK,
    /* The lock, and engine state for the thread. */
    THREAD,
    /* That state alone: the call touches nothing else. */
    OWN_STATE,
};

struct call
{
    long (*run)(struct xpc_thread *thread, const unsigned long *args);
    enum needs needs;
};

#define CALL(name) \
    static long name(struct xpc_thread *thread, const unsigned long *args)

CALL(begin_job)
{
    long answer;

    if (!capable(CAP_SYS_ADMIN))
        return XPC_EPERM;
    xpc_lock();
    answer = xpc_job_begin(args[0]);
    if (!answer)
        xpc_preempt_every(args[1]);
    if (!answer && IS_ENABLED(CONFIG_X86))
        sky_scans = args[2];
    xpc_unlock();
    return answer;
}

CALL(marks)
{
    struct xpc_process *process = thread ? thread->in : xpc_own_process();

    if (IS_ERR(process))
        return PTR_ERR(process);
    xpc_job_claim(process, args[2]);
    xpc_host_marks(args[0], args[1]);
    return XPC_OK;
}

CALL(collect_fault)
{
    return xpc_job_collect((void __user *)args[0]);
}

CALL(core)
{
    return raw_smp_processor_id();
}

CALL(give_way)
{
    yield();
    return XPC_OK;
}

/* Until a signal. libxpc then asks again. */
CALL(serve)
{
    schedule_timeout_interruptible(MAX_SCHEDULE_TIMEOUT);
    return XPC_OK;
}

CALL(self)
{
    return xpc_identity(xpc_self(thread));
}

CALL(process_of)
{
    struct xpc_runtime *runtime = xpc_runtime_find(args[0]);

    return runtime ? xpc_job_place(runtime->process) : XPC_ENOENT;
}

CALL(main_thread)
{
    return xpc_job_main_thread(args[0]);
}

CALL(kill_process)
{
    return xpc_job_kill(args[0]);
}

CALL(create_thread)
{
    struct xpc_runtime *runtime = xpc_runtime_create(thread->in);

    if (!runtime)
        return XPC_ENOSPACE;
    runtime->thread_pointer = xpc_thread_pointer();
    runtime->tid = xpc_self(thread)->tid;
    return xpc_identity(runtime);
}

CALL(register_entry)
{
    long id;

    if (args[4] > XPC_CONTEXTS_MAX)
        return XPC_EINVAL;
    id = xpc_entry_add(xpc_self(thread), args[0], args[1], args[2]);
    if (id < 0 || !args[4] ||
        !xpc_add_lock_words(thread->in, args[3], args[4]))
        return id;
    xpc_entry_remove(thread->in, id);
    return XPC_ENOSPACE;
}

CALL(unregister_entry)
{
    return xpc_entry_remove(thread->in, args[0]);
}

CALL(publish)
{
    return xpc_entry_publish(xpc_self(thread), (char __user *)args[0], args[1],
                             args[2]);
}

CALL(lookup)
{
    return xpc_entry_lookup(xpc_self(thread), (char __user *)args[0], args[1]);
}

CALL(grant)
{
    return xpc_entry_grant(xpc_self(thread), args[0], args[1], args[2]);
}

CALL(revoke)
{
    return xpc_entry_revoke(xpc_self(thread), args[0], args[1], args[2]);
}

CALL(relay_alloc)
{
    return xpc_segment_alloc(thread, args[0], args[1]);
}

CALL(relay_free)
{
    return xpc_segment_free(thread, args[0]);
}

CALL(relay_protect)
{
    return xpc_segment_protect(thread, args[0]);
}

CALL(relay_slot)
{
    return xpc_segment_slot(thread->in, args[0]);
}

CALL(timeout)
{
    return xpc_deadline_set(thread, args[0]);
}

/* The answer goes where the caller's value belongs. */
CALL(refuse)
{
    if (!xpc_in_call(thread))
        return XPC_EINVAL;
    xpc_unwind(thread, XPC_EFAULT, U64_MAX);
    return 0;
}

CALL(grace)
{
    if (args[0] > XPC_GRACE_MAX)
        return XPC_EINVAL;
    thread->in->grace = args[0];
    return XPC_OK;
}

CALL(missed_segment)
{
    thread->in->missed_segment = args[0];
    return XPC_OK;
}

CALL(begin_try)
{
    return xpc_catcher_push(thread, (void __user *)args[0]);
}

CALL(end_try)
{
    return xpc_catcher_pop(thread);
}

CALL(inspect)
{
    return args[0] < XPC_ALL_REGS ? xpc_get(args[0]) : XPC_EINVAL;
}

CALL(dom_default)
{
    return codoms_default(thread);
}

CALL(dom_create)
{
    return codoms_create(thread);
}

CALL(dom_copy)
{
    return codoms_copy(thread, args[0], args[1]);
}

CALL(dom_remap)
{
    return codoms_remap(thread, args[0], args[1], args[2], args[3], args[4]);
}

CALL(grant_create)
{
    return codoms_grant(thread, args[0], args[1]);
}

CALL(grant_revoke)
{
    return codoms_revoke(thread, args[0]);
}

#ifdef CONFIG_X86
CALL(bridge_server)
{
    return sky_add_server(thread, args[0], args[1],
                          args[2] ? xpc_thread_pointer() : 0);
}

CALL(bridge_client)
{
    return sky_connect(thread, args[0], args[1]);
}

CALL(bridge_resize)
{
    return sky_resize(thread, args[0], args[1]);
}

CALL(bridge_publish)
{
    return sky_publish(thread, (char __user *)args[0], args[1]);
}

CALL(bridge_lookup)
{
    return xpc_name_find(XPC_NAMES_SERVERS, (char __user *)args[0], NULL);
}

CALL(bridge_switch)
{
    return sky_switch(thread, args[3]);
}

CALL(bridge_refuse)
{
    return sky_refuse(thread);
}
#endif

static const struct call calls[0x100] = {
    [XPC_SYS_BEGIN_JOB] = {begin_job, NOTHING},
    [XPC_SYS_CORE] = {core, ENGINE},
    [XPC_SYS_YIELD] = {give_way, ENGINE},
    [XPC_SYS_SERVE] = {serve, ENGINE},
    [XPC_SYS_MARKS] = {marks, LOCK},
    [XPC_SYS_COLLECT_FAULT] = {collect_fault, LOCK},
    [XPC_SYS_KILL] = {kill_process, LOCK},
    [XPC_SYS_PROCESS] = {process_of, THREAD},
    [XPC_SYS_THREAD_OF] = {main_thread, THREAD},
    [XPC_SYS_CREATE_THREAD] = {create_thread, THREAD},
    [XPC_SYS_REGISTER] = {register_entry, THREAD},
    [XPC_SYS_UNREGISTER] = {unregister_entry, THREAD},
    [XPC_SYS_PUBLISH] = {publish, THREAD},
    [XPC_SYS_LOOKUP] = {lookup, THREAD},
    [XPC_SYS_GRANT] = {grant, THREAD},
    [XPC_SYS_REVOKE] = {revoke, THREAD},
    [XPC_SYS_RELAY_ALLOC] = {relay_alloc, THREAD},
    [XPC_SYS_RELAY_FREE] = {relay_free, THREAD},
    [XPC_SYS_RELAY_PROTECT] = {relay_protect, THREAD},
    [XPC_SYS_RELAY_SLOT] = {relay_slot, THREAD},
    [XPC_SYS_REFUSE] = {refuse, THREAD},
    [XPC_SYS_GRACE] = {grace, THREAD},
    [XPC_SYS_MISSED_SEGMENT] = {missed_segment, THREAD},
    [XPC_SYS_SELF] = {self, OWN_STATE},
    [XPC_SYS_TIMEOUT] = {timeout, OWN_STATE},
    [XPC_SYS_TRY] = {begin_try, OWN_STATE},
    [XPC_SYS_END_TRY] = {end_try, OWN_STATE},
    [XPC_SYS_INSPECT] = {inspect, OWN_STATE},
    [XPC_SYS_DOM_DEFAULT] = {dom_default, THREAD},
    [XPC_SYS_DOM_CREATE] = {dom_create, THREAD},
    [XPC_SYS_DOM_COPY] = {dom_copy, THREAD},
    [XPC_SYS_DOM_REMAP] = {dom_remap, THREAD},
    [XPC_SYS_GRANT_CREATE] = {grant_create, THREAD},
    [XPC_SYS_GRANT_REVOKE] = {grant_revoke, THREAD},
#ifdef CONFIG_X86
    [XPC_SYS_SKY_SERVER] = {bridge_server, THREAD},
    [XPC_SYS_SKY_CLIENT] = {bridge_client, THREAD},
    [XPC_SYS_SKY_RESIZE] = {bridge_resize, THREAD},
    [XPC_SYS_SKY_PUBLISH] = {bridge_publish, THREAD},
    [XPC_SYS_SKY_LOOKUP] = {bridge_lookup, THREAD},
    [XPC_SYS_SKY_SWITCH] = {bridge_switch, THREAD},
    [XPC_SYS_SKY_REFUSE] = {bridge_refuse, THREAD},
    [XPC_SYS_SKY_TIMEOUT] = {timeout, OWN_STATE},
#endif
};

/* Only under the lock can SkyBridge's calls be counted. */
static bool
knows_its_level(const struct xpc_thread *thread)
{
    return thread && !(xpc_bridged(thread) && sky_away(thread));
}

static long
run_locked(const struct call *call, const unsigned long *args)
{
    struct xpc_thread *thread;
    long answer;

    if (call->needs >= THREAD) {
        answer = xpc_thread_enrol();
        if (answer)
            return answer;
    }
    thread = current->xpc;
    if (thread)
        xpc_self(thread)->thread_pointer = xpc_thread_pointer();
    do {
        /* On its way out, the thread will be unwound or killed. */
        if (thread && thread->in->dead)
            return -ERESTARTNOINTR;
        answer = call->run(thread, args);
    } while (answer == XPC_WAIT && xpc_await_news());
    return answer == XPC_WAIT ? -ERESTARTNOINTR : answer;
}

long
xpc_kernel_call(struct pt_regs *regs, unsigned int nr)
{
    const struct call *call;
    unsigned long args[6];
    long answer;

    nr -= XPC_SYS_BASE;
    if (nr >= ARRAY_SIZE(calls))
        return -ENOSYS;
    call = &calls[array_index_nospec(nr, ARRAY_SIZE(calls))];
    if (!call->run || (call->needs >= ENGINE && !xpc_present))
        return XPC_ENODEV;
    syscall_get_arguments(current, regs, args);
    if (call->needs < LOCK ||
        (call->needs == OWN_STATE && knows_its_level(current->xpc)))
        return call->run(current->xpc, args);
    xpc_lock();
    answer = run_locked(call, args);
    xpc_unlock();
    return answer;
}
