/* Starts processes, and tells the host how they ended. */

#define _GNU_SOURCE

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/reboot.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include <xpc/xpc.h>

#include "init.h"
#include "requests.h"

#define NOT_FOUND 127
#define NOT_RUNNABLE 126
/* For the next process to end of SIGTERM. One that ignores it may be busy. */
#define GRACE_NANOSECONDS 10000000

static long
driver(unsigned call, long a0, long a1, long a2)
{
    return syscall(XPC_SYS_BASE + call, a0, a1, a2);
}

static int
shell_status(int status)
{
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

/* The last three are how BusyBox asks to halt, to power off and to restart. */
static sigset_t
awaited_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigaddset(&set, SIGUSR1);
    sigaddset(&set, SIGUSR2);
    sigaddset(&set, SIGTERM);
    return set;
}

static void
mask_signals(int how)
{
    const sigset_t awaited = awaited_signals();
    sigprocmask(how, &awaited, NULL);
}

static __attribute__((noreturn)) void
become(const struct process *process, pid_t group)
{
    setpgid(0, group);
    mask_signals(SIG_UNBLOCK);
    close(STDIN_FILENO);
    open(process->input, O_RDONLY);
    close(STDOUT_FILENO);
    open(process->output, O_RDWR);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    if (process->global)
        personality(personality(-1) | XPC_PERSONALITY_GLOBAL);
    execvpe(process->path, process->arguments, process->environment);
    const int error = errno;
    dprintf(STDERR_FILENO, "%s: %s\n", process->arguments[0], strerror(error));
    _exit(error == ENOENT ? NOT_FOUND : NOT_RUNNABLE);
}

/*
 * A job is one process group, by which libxpc names its sockets. Init is not
 * in it, so a signal to the group cannot halt the machine. 0 starts one.
 */
static void
start(struct process *process, pid_t group)
{
    /* It spares each job some simulated copying of page tables. */
    const pid_t pid = vfork(); /* NOLINT(bugprone-unsafe-functions) */
    if (pid == 0)
        become(process, group);
    if (pid < 0)
        die("start a process");
    process->pid = pid;
}

/* SIGTERM lets a server write what it has buffered. */
static void
end_the_rest(void)
{
    static const struct timespec grace = {.tv_nsec = GRACE_NANOSECONDS};
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    kill(-1, SIGTERM);
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (!ended && sigtimedwait(&children, NULL, &grace) < 0)
            break;
    }
    kill(-1, SIGKILL);
    while (wait(NULL) > 0)
        continue;
    tcdrain(STDOUT_FILENO);
}

static int
await(pid_t client)
{
    static const struct timespec patience = {.tv_sec = SECONDS_BETWEEN_LOOKS};
    const sigset_t awaited = awaited_signals();
    for (;;) {
        const int signal = sigtimedwait(&awaited, NULL, &patience);
        int status;
        if (signal == SIGCHLD) {
            for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
                if (pid == client)
                    return status;
            }
        } else if (signal > 0) {
            end_the_rest();
            reboot(signal == SIGTERM ? RB_AUTOBOOT : RB_POWER_OFF);
        } else if (on_gem5) {
            host_exit(programs_hang() ? XPC_REQUEST_HUNG : XPC_REQUEST_ALIVE);
        }
    }
}

int
run_command(void)
{
    const long period = payload_number();
    const long scan = payload_number();
    struct process command = payload_process();
    mask_signals(SIG_BLOCK);
    driver(XPC_SYS_BEGIN_JOB, 1, period, scan);
    start(&command, 0);
    const int status = await(command.pid);
    end_the_rest();
    return shell_status(status);
}

static void
tell_crash(const struct process *processes, size_t count,
           const struct xpc_fault *fault)
{
    const size_t place = fault->process < count ? fault->process : 0;
    host_tell((uintptr_t)processes[place].arguments[0], XPC_CRASH_TAG,
              fault->cause, fault->pc, fault->detail, fault->process);
}

/*
 * A tick that finds the caches cold costs as much as many calls. They come at
 * multiples of their period, so a short job that starts just after one has
 * none.
 */
static void
pass_next_tick(void)
{
    struct timespec period, now;
    clock_getres(CLOCK_MONOTONIC_COARSE, &period);
    clock_gettime(CLOCK_MONOTONIC, &now);
    period.tv_nsec -= now.tv_nsec % period.tv_nsec;
    nanosleep(&period, NULL);
}

void
run_job(void)
{
    const uint64_t job = payload_number();
    const long period = payload_number();
    const long scan = payload_number();
    const size_t count = payload_number();
    struct process *const processes = calloc(count, sizeof(*processes));
    if (!processes)
        die("start a job");
    for (size_t i = 0; i < count; ++i)
        processes[i] = payload_process();

    mask_signals(SIG_BLOCK);
    pass_next_tick();
    driver(XPC_SYS_BEGIN_JOB, count, period, scan);
    host_tell(job, XPC_JOB_BEGIN_TAG, 0, 0, 0, 0);
    for (size_t i = 1; i <= count; ++i)
        start(&processes[i % count], processes[1 % count].pid);
    const int status = await(processes[0].pid);

    int crashes = 0;
    struct xpc_fault fault;
    for (; driver(XPC_SYS_COLLECT_FAULT, (long)&fault, 0, 0) == 0; ++crashes)
        tell_crash(processes, count, &fault);
    char failure[96] = "";
    if (WIFSIGNALED(status) && !crashes) {
        snprintf(failure, sizeof(failure), "the client was ended by signal %d",
                 WTERMSIG(status));
    }
    host_tell(shell_status(status), XPC_JOB_END_TAG,
              *failure ? (uintptr_t)failure : 0, 0, 0, 0);
    end_the_rest();
    free(processes);
}
