// SPDX-License-Identifier: GPL-2.0
/*
 * Linux's system calls inside a callee. The thread has the callee's memory,
 * files and credentials, but is still in its caller's thread group. So calls
 * that need only the first three run as they are, a few that name "this
 * process" are answered here, and the rest fail with EPERM.
 */

#include <linux/uaccess.h>

#include <asm/syscall.h>
#include <asm/unistd.h>

#include "core/death.h"
#include "core/lock.h"
#include "core/signal.h"
#include "core/units.h"

#define A(name) [__NR_##name] = true

// clang-format off
static const bool runs_unchanged[NR_syscalls] = {
	/* Memory */
	A(brk), A(mmap), A(munmap), A(mremap), A(mprotect), A(madvise), A(msync),
	A(mincore), A(mlock), A(munlock), A(memfd_create), A(membarrier),
	A(futex),
	/* Open files */
	A(read), A(write), A(readv), A(writev), A(pread64), A(pwrite64),
	A(preadv), A(pwritev), A(preadv2), A(pwritev2), A(lseek), A(close),
	A(dup), A(dup3), A(fcntl), A(ioctl), A(flock), A(fsync), A(fdatasync),
	A(sync), A(ftruncate), A(fallocate), A(fadvise64), A(fstat), A(fstatfs),
	A(fchmod), A(fchown), A(getdents64), A(sendfile), A(splice), A(tee),
	A(copy_file_range), A(pipe2), A(eventfd2), A(timerfd_create),
	A(timerfd_settime), A(timerfd_gettime), A(ppoll), A(pselect6),
	A(epoll_create1), A(epoll_ctl), A(epoll_pwait),
	/* Paths */
#ifdef __NR_renameat
	A(renameat),
#endif
	A(openat), A(openat2), A(newfstatat), A(statx), A(statfs), A(faccessat),
	A(faccessat2), A(readlinkat), A(mkdirat), A(mknodat), A(unlinkat),
	A(linkat), A(symlinkat), A(renameat2), A(truncate),
	A(fchmodat), A(fchownat), A(utimensat), A(getcwd), A(chdir), A(fchdir),
	A(umask),
	/* Sockets */
	A(socket), A(socketpair), A(bind), A(listen), A(accept), A(accept4),
	A(connect), A(shutdown), A(getsockname), A(getpeername), A(getsockopt),
	A(setsockopt), A(sendto), A(recvfrom), A(sendmsg), A(recvmsg),
	A(sendmmsg), A(recvmmsg),
	/* Time, the machine, and the thread as the scheduler sees it */
	A(clock_gettime), A(clock_getres), A(gettimeofday), A(nanosleep),
	A(clock_nanosleep), A(restart_syscall), A(uname), A(sysinfo),
	A(getrandom), A(getcpu), A(sched_yield), A(sched_getaffinity), A(gettid),
	/* Credentials */
	A(getuid), A(geteuid), A(getgid), A(getegid), A(getresuid), A(getresgid),
	A(getgroups), A(kill),
	XPC_ISA_SYSCALLS(A)
};
// clang-format on

/* The callee takes the thread for the one whose thread-local storage it has.
 */
static bool
is_self(struct xpc_thread *thread, pid_t tid)
{
    return tid == xpc_ask_own(tid, thread) || tid == task_pid_vnr(current);
}

static long
raise_here(struct xpc_thread *thread, unsigned int sig)
{
    if (!valid_signal(sig))
        return -EINVAL;
    if (sig)
        xpc_raise(thread, sig, SI_TKILL);
    return 0;
}

/* A callee cannot end a thread that it has only borrowed. */
static long
end_callee(struct xpc_thread *thread, int code)
{
    xpc_lock();
    if (!thread->in->dead)
        xpc_process_kill(thread->in, (code & 0xff) << 8);
    xpc_unlock();
    return 0;
}

static long
emulate(struct xpc_thread *thread, struct pt_regs *regs, unsigned int nr)
{
    unsigned long args[6];

    syscall_get_arguments(current, regs, args);
    switch (nr) {
    case __NR_getpid: return task_tgid_vnr(thread->in->leader);
    case __NR_exit:
    case __NR_exit_group: return end_callee(thread, args[0]);
    case __NR_tkill:
        return is_self(thread, args[0]) ? raise_here(thread, args[1]) : -EPERM;
    case __NR_tgkill:
        return is_self(thread, args[1]) ? raise_here(thread, args[2]) : -EPERM;
    case __NR_rt_sigprocmask:
        /* No signal comes from outside, so there is none to block. */
        if (args[2] && clear_user((void __user *)args[2], sizeof(sigset_t)))
            return -EFAULT;
        return 0;
    case __NR_rt_sigreturn: return xpc_return_from_handler(thread, regs);
    default: return -EPERM;
    }
}

/*
 * Linux finishes a ring's requests in the thread that made them, whichever
 * process that is in by then, or in workers that no unit checks.
 */
static bool
bars_io_uring(const struct xpc_thread *thread, unsigned int nr)
{
    const struct xpc_process *process;

    if (nr < __NR_io_uring_setup || nr > __NR_io_uring_register)
        return false;
    process = READ_ONCE(current->mm->xpc);
    return thread || (process && READ_ONCE(process->unit));
}

bool
xpc_checks_accesses(void)
{
    return xpc_thread_in_use() && xpc_ask_all(checks_accesses, current->xpc);
}

bool
__xpc_filter_syscall(struct pt_regs *regs, unsigned int nr)
{
    struct xpc_thread *thread = current->xpc;
    long answer;

    if (bars_io_uring(thread, nr)) {
        answer = -EPERM;
    } else if (thread && xpc_ask_all(screen, thread, regs, nr, &answer)) {
        /* It has its answer. */
    } else if (thread && xpc_in_call(thread) && nr < NR_syscalls &&
               !runs_unchanged[nr]) {
        answer = emulate(thread, regs, nr);
    } else if (!xpc_ask_all(filter, thread, regs, nr, &answer)) {
        return false;
    }
    syscall_set_return_value(current, regs, 0, answer);
    return true;
}
