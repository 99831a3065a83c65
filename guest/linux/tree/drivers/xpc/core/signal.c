// SPDX-License-Identifier: GPL-2.0
/*
 * Signals during a call. One that the thread causes belongs to the callee, and
 * follows the callee's dispositions. Any other is the caller's, and waits
 * until the outermost call has returned.
 */

#include "core/signal.h"
#include "core/catcher.h"
#include "core/deadline.h"
#include "core/death.h"
#include "core/job.h"
#include "core/lock.h"
#include "core/process.h"
#include "core/thread.h"
#include "core/units.h"

/* The engine's report, while force_sig_info() is passing on its signal. */
static DEFINE_PER_CPU(const struct xpc_fault *, described);

void
xpc_force_fault(struct kernel_siginfo *info, const struct xpc_fault *fault)
{
    this_cpu_write(described, fault);
    force_sig_info(info);
    this_cpu_write(described, NULL);
}

static struct xpc_fault
describe(const struct kernel_siginfo *info)
{
    const struct xpc_fault *known = this_cpu_read(described);
    struct xpc_fault fault = {
        .pc = instruction_pointer(current_pt_regs()),
    };

    if (known)
        return *known;
    switch (info->si_signo) {
    case SIGSEGV:
    case SIGBUS:
        fault.cause = xpc_arch_access_cause();
        if (fault.cause != XPC_FAULT_ILLEGAL)
            fault.detail = (unsigned long)info->si_addr;
        break;
    case SIGILL:
    case SIGTRAP: fault.cause = XPC_FAULT_ILLEGAL; break;
    case SIGFPE:
        fault.cause = XPC_FAULT_ARITHMETIC;
        fault.detail = info->si_code == FPE_INTDIV ? 0 : XPC_FLOATING;
        break;
    default: fault.cause = XPC_FAULT_SIGNAL; fault.detail = info->si_signo;
    }
    return fault;
}

static void
remember(struct xpc_process *process, int sig, struct xpc_fault fault)
{
    process->fault = fault;
    process->fault_signal = sig;
}

/* Its caller may be unable to sleep, so this only takes note. */
bool
xpc_divert_fault(const struct kernel_siginfo *info, bool fatal)
{
    struct xpc_thread *thread = current->xpc;
    const struct xpc_fault fault = describe(info);
    struct xpc_process *process;

    if (thread && (xpc_in_call(thread) || xpc_catcher_ready(thread) ||
                   xpc_ask_all(may_settle, thread, &fault))) {
        thread->raised.info = *info;
        thread->raised.fault = fault;
        thread->raised.pending = thread->raised.forced = true;
        thread->raised.fatal = fatal;
        set_notify_signal(current);
        return true;
    }
    rcu_read_lock();
    process = xpc_process_of(current);
    if (process)
        remember(process, info->si_signo, fault);
    rcu_read_unlock();
    return false;
}

void
xpc_raise(struct xpc_thread *thread, int sig, int code)
{
    struct kernel_siginfo *info = &thread->raised.info;

    clear_siginfo(info);
    info->si_signo = sig;
    info->si_code = code;
    info->si_pid = task_tgid_vnr(thread->in->leader);
    info->si_uid = from_kuid_munged(current_user_ns(), current_uid());
    thread->raised.fault = (struct xpc_fault){
        XPC_FAULT_SIGNAL, instruction_pointer(current_pt_regs()), sig};
    thread->raised.pending = true;
    thread->raised.forced = thread->raised.fatal = false;
    set_notify_signal(current);
}

/* These are what a system call sends to the thread that makes it. */
bool
xpc_divert_signal(int sig)
{
    struct xpc_thread *thread = current->xpc;

    if (!thread || !xpc_in_call(thread) || !in_task() ||
        (sig != SIGPIPE && sig != SIGXFSZ))
        return false;
    /* The limit that a file has met is the caller's. The write still fails. */
    if (sig == SIGPIPE ||
        task_rlimit(thread->in->leader, RLIMIT_FSIZE) <= rlimit(RLIMIT_FSIZE))
        xpc_raise(thread, sig, SI_USER);
    return true;
}

/* The callee's action for the raised signal. SIG_IGN if nothing is left to do.
 */
static struct k_sigaction
take_action(struct xpc_thread *thread)
{
    struct k_sigaction action = {.sa.sa_handler = SIG_IGN}, *theirs;
    struct task_struct *leader = thread->in->leader;
    int sig = thread->raised.info.si_signo;
    unsigned long flags;

    if (!lock_task_sighand(leader, &flags))
        return action;
    theirs = &leader->sighand->action[sig - 1];
    if (!thread->raised.forced &&
        (sigismember(&leader->blocked, sig) ||
         (theirs->sa.sa_handler == SIG_DFL &&
          (sig_kernel_ignore(sig) || sig_kernel_stop(sig))))) {
        send_signal_locked(sig, &thread->raised.info, leader, PIDTYPE_TGID);
    } else {
        action = *theirs;
        if (action.sa.sa_flags & SA_ONESHOT)
            theirs->sa.sa_handler = SIG_DFL;
        if (thread->raised.fatal ||
            (thread->raised.forced && action.sa.sa_handler == SIG_IGN))
            action.sa.sa_handler = SIG_DFL;
    }
    unlock_task_sighand(leader, &flags);
    return action;
}

/* A fault that a caller has brought about costs its call, and not its callee.
 */
static bool
blames_caller(const struct xpc_thread *thread, const struct xpc_fault *fault)
{
    if (!xpc_in_call(thread))
        return false;
    /* A trampoline need not reset these modes, as we step in when they trap.
     */
    if (fault->cause == XPC_FAULT_ARITHMETIC)
        return fault->detail == XPC_FLOATING;
    if (fault->cause == XPC_FAULT_ILLEGAL)
        return xpc_arch_stepping(current_pt_regs());
    return xpc_ask_own(blames_caller, thread, fault);
}

static void
take_default_action(struct xpc_thread *thread, int sig,
                    const struct xpc_fault *fault)
{
    if (xpc_ask_all(excuse, fault))
        return;
    if (blames_caller(thread, fault)) {
        xpc_unwind(thread, XPC_EFAULT, U64_MAX);
    } else if (!xpc_ask_all(contain, thread, fault)) {
        remember(thread->in, sig, *fault);
        xpc_process_kill(thread->in, sig);
    }
}

/* Leaves it pending only if @ksig is now a handler to run. */
static void
resolve_raised(struct xpc_thread *thread, struct ksignal *ksig)
{
    struct xpc_fault *fault = &thread->raised.fault;
    int sig;

    thread->raised.pending = false;
    if (xpc_ask_all(settle, thread) || thread->in->dead)
        return;
    if (thread->raised.forced && !thread->raised.fatal &&
        xpc_catcher_ready(thread)) {
        fault->process = xpc_job_place(thread->in);
        xpc_catcher_resume(thread, fault);
        return;
    }
    sig = thread->raised.info.si_signo;
    ksig->ka = take_action(thread);
    if (ksig->ka.sa.sa_handler == SIG_DFL) {
        take_default_action(thread, sig, fault);
    } else if (ksig->ka.sa.sa_handler != SIG_IGN) {
        /* The mask and the alternate stack are the caller's. */
        sigemptyset(&ksig->ka.sa.sa_mask);
        ksig->ka.sa.sa_flags |= SA_NODEFER;
        ksig->ka.sa.sa_flags &= ~SA_ONSTACK;
        ksig->info = thread->raised.info;
        ksig->sig = sig;
        thread->raised.pending = true;
    }
}

/* They stay queued, but no longer keep the thread from sleeping. */
static void
hold_own_signals(struct xpc_thread *thread)
{
    bool pending, fatal;
    int status;

    spin_lock_irq(&current->sighand->siglock);
    if (thread->polls)
        recalc_sigpending();
    thread->polls = false;
    pending = test_and_clear_thread_flag(TIF_SIGPENDING);
    fatal = __fatal_signal_pending(current);
    status = current->signal->group_exit_code;
    spin_unlock_irq(&current->sighand->siglock);
    if (fatal)
        xpc_process_end(thread->home, status);
    else if (pending)
        xpc_ask_own(trap_return, thread);
}

/* False if the thread has no engine state, and needs none. */
static bool
conform(void)
{
    struct xpc_process *home =
        current->xpc ? current->xpc->home : xpc_process_of(current);

    if (home && home->unit && same_thread_group(home->leader, current) &&
        xpc_thread_conform())
        xpc_process_kill(home, SIGKILL);
    return current->xpc;
}

static void
release_own_signals(struct xpc_thread *thread)
{
    thread->polls = false;
    spin_lock_irq(&current->sighand->siglock);
    recalc_sigpending();
    spin_unlock_irq(&current->sighand->siglock);
}

void
__xpc_handling(void)
{
    xpc_tell_all(handling, current->xpc);
}

/* The frame is a callee's to change, and its mask and stack are not. */
long
xpc_return_from_handler(struct xpc_thread *thread, struct pt_regs *regs)
{
    unsigned long stack = current->sas_ss_sp;
    unsigned int flags = current->sas_ss_flags;
    size_t size = current->sas_ss_size;
    sigset_t blocked = current->blocked;
    bool in_call = xpc_in_call(thread);
    long answer = xpc_arch_sigreturn(regs);

    if (in_call) {
        current->sas_ss_sp = stack;
        current->sas_ss_size = size;
        current->sas_ss_flags = flags;
        set_current_blocked(&blocked);
    }
    return answer;
}

/* Also where a thread does whatever others have asked of it. */
enum xpc_signals
xpc_get_signal(struct ksignal *ksig)
{
    struct xpc_thread *thread = current->xpc;
    bool handler;

    if (!thread && !xpc_process_of(current))
        return XPC_SIGNALS_OWN;
    if (thread)
        xpc_tell_all(returning, thread);
    xpc_lock();
    if (!conform()) {
        xpc_unlock();
        return XPC_SIGNALS_OWN;
    }
    thread = current->xpc;
    if (thread->raised.pending)
        resolve_raised(thread, ksig);
    if (xpc_in_call(thread))
        hold_own_signals(thread);
    else if (thread->polls)
        release_own_signals(thread);
    if (thread->stranded)
        xpc_unwind(thread, XPC_EDEAD, U64_MAX);
    xpc_deadlines_check(thread);
    xpc_tell_all(interrupted, thread);
    handler = thread->raised.pending;
    thread->raised.pending = false;
    xpc_unlock();

    if (handler)
        return XPC_SIGNALS_CALLEE;
    return xpc_in_call(thread) ? XPC_SIGNALS_HELD : XPC_SIGNALS_OWN;
}
