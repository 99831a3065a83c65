// SPDX-License-Identifier: GPL-2.0
/* The kernel calls that belong to no unit, and the way to each unit's. */

#include <linux/capability.h>
#include <linux/nospec.h>

#include <asm/syscall.h>

#include <mem/xpc_engine/core/calls.h>

#include "core/calls.h"
#include "core/catcher.h"
#include "core/death.h"
#include "core/host.h"
#include "core/job.h"
#include "core/lock.h"
#include "core/main.h"
#include "core/preempt.h"
#include "core/process.h"
#include "core/thread.h"
#include "core/units.h"

XPC_CALL(begin_job, NOTHING)
{
    long answer;

    if (!capable(CAP_SYS_ADMIN))
        return XPC_EPERM;
    xpc_lock();
    answer = xpc_job_begin(args[0]);
    if (!answer) {
        xpc_preempt_every(args[1]);
        xpc_tell_all(begin_job, args);
    }
    xpc_unlock();
    return answer;
}

XPC_CALL(marks, LOCK)
{
    struct xpc_process *process = thread ? thread->in : xpc_own_process();

    if (IS_ERR(process))
        return PTR_ERR(process);
    xpc_job_claim(process, args[2]);
    xpc_host_marks(args[0], args[1]);
    return XPC_OK;
}

XPC_CALL(collect_fault, LOCK)
{
    return xpc_job_collect((void __user *)args[0]);
}

XPC_CALL(core, ENGINE)
{
    return raw_smp_processor_id();
}

XPC_CALL(yield, ENGINE)
{
    yield();
    return XPC_OK;
}

/* Until a signal. libxpc then asks again. */
XPC_CALL(serve, ENGINE)
{
    schedule_timeout_interruptible(MAX_SCHEDULE_TIMEOUT);
    return XPC_OK;
}

XPC_CALL(kill, LOCK)
{
    struct xpc_process *process;
    long absent = xpc_job_find(args[0], &process);

    if (absent)
        return absent;
    /* Signal 0 asks only whether we may. */
    if (args[0] == 0 || kill_pid(task_tgid(process->leader), 0, false))
        return XPC_EPERM;
    xpc_process_kill(process, SIGKILL);
    return XPC_OK;
}

/* The answer goes where the caller's value belongs. */
XPC_CALL(refuse, THREAD)
{
    if (!xpc_in_call(thread))
        return XPC_EINVAL;
    xpc_unwind(thread, XPC_EFAULT, U64_MAX);
    return 0;
}

XPC_CALL(grace, THREAD)
{
    long refusal = xpc_may_set_grace(args[0]);

    if (!refusal)
        thread->in->grace = args[0];
    return refusal;
}

XPC_CALL(try, OWN_STATE)
{
    return xpc_catcher_push(thread, (void __user *)args[0]);
}

XPC_CALL(end_try, OWN_STATE)
{
    return xpc_catcher_pop(thread);
}

XPC_CALL(inspect, OWN_STATE)
{
    return args[0] < XPC_ALL_REGS ? xpc_get(args[0]) : XPC_EINVAL;
}

static const struct xpc_call calls[XPC_SYS_CALLS] = {
    CORE_CALLS(XPC_CALL_ROW) CORE_LINUX_CALLS(XPC_CALL_ROW)};

#define TABLE(name) XPC_HAS(name, calls) ? name##_hooks.calls : NULL,

/* A row that is empty if there is no such call. */
static const struct xpc_call *
find(unsigned int nr)
{
    const struct xpc_call *const tables[] = {XPC_UNITS(TABLE)};
    const struct xpc_call *call = &calls[nr];
    unsigned int id;

    for (id = 0; !call->run && id < ARRAY_SIZE(tables); id++) {
        if (tables[id])
            call = &tables[id][nr];
    }
    return call;
}

static long
run_locked(const struct xpc_call *call, const unsigned long *args)
{
    struct xpc_thread *thread;
    long answer;

    if (call->needs >= XPC_NEEDS_THREAD) {
        answer = xpc_thread_enrol();
        if (answer)
            return answer;
    }
    thread = current->xpc;
    if (thread)
        xpc_tell_all(calling, thread);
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
    const struct xpc_call *call;
    unsigned long args[6];
    long answer;

    nr -= XPC_SYS_BASE;
    if (nr >= XPC_SYS_CALLS)
        return -ENOSYS;
    call = find(array_index_nospec(nr, XPC_SYS_CALLS));
    if (!call->run || (call->needs >= XPC_NEEDS_ENGINE && !xpc_present))
        return XPC_ENODEV;
    syscall_get_arguments(current, regs, args);
    if (call->needs < XPC_NEEDS_LOCK ||
        (call->needs == XPC_NEEDS_OWN_STATE && current->xpc &&
         !xpc_ask_all(uncounted, current->xpc)))
        return call->run(current->xpc, args);
    xpc_lock();
    answer = run_locked(call, args);
    xpc_unlock();
    if (answer != XPC_ANSWERED)
        return answer;
    xpc_arch_restore_registers(regs, regs);
    return syscall_get_return_value(current, regs);
}
