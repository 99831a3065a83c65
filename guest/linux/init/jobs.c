/* Starts processes, and tells the host how they ended. */

#define _GNU_SOURCE

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include <xpc/xpc.h>

#include "init.h"

#define OUTPUT "/xpc/guest.out"
#define NOT_FOUND 127
#define NOT_RUNNABLE 126

static int output = -1;

static long
driver(unsigned call, long a0, long a1, long a2)
{
    return syscall(XPC_SYS_BASE + call, a0, a1, a2);
}

static void
block_children(int how)
{
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    sigprocmask(how, &children, NULL);
}

static __attribute__((noreturn)) void
become(const struct process *process)
{
    block_children(SIG_UNBLOCK);
    execvpe(process->path, process->arguments, process->environment);
    const int error = errno;
    dprintf(STDERR_FILENO, "%s: %s\n", process->arguments[0], strerror(error));
    _exit(error == ENOENT ? NOT_FOUND : NOT_RUNNABLE);
}

static void
end_the_rest(void)
{
    kill(-1, SIGKILL);
    while (wait(NULL) > 0)
        continue;
}

int
run_command(void)
{
    const long period = payload_number();
    const long scan = payload_number();
    struct process command = payload_process();
    driver(XPC_SYS_BEGIN_JOB, 1, period, scan);
    command.pid = fork();
    if (command.pid < 0)
        die("start the command");
    if (command.pid == 0) {
        close(STDIN_FILENO);
        open(command.input, O_RDONLY);
        become(&command);
    }
    int status;
    while (wait(&status) != command.pid)
        continue;
    end_the_rest();
    tcdrain(STDOUT_FILENO);
    return shell_status(status);
}

/* Returns whether there was any. */
static int
send_output(void)
{
    static char buffer[1 << 14];
    static size_t sent;
    const size_t before = sent;
    for (ssize_t n; (n = pread(output, buffer, sizeof(buffer), sent)) > 0;) {
        host_write("guest.out", buffer, n, sent);
        sent += n;
    }
    return sent != before;
}

static void
start(struct process *process)
{
    /* It spares each job some simulated copying of page tables. */
    const pid_t pid = vfork(); /* NOLINT(bugprone-unsafe-functions) */
    if (pid == 0) {
        close(STDIN_FILENO);
        open(process->input, O_RDONLY);
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
        become(process);
    }
    if (pid < 0)
        die("start a process");
    process->pid = pid;
}

/*
 * Output stays in the guest, where writing it wakes nobody. So that a job that
 * hangs still shows its own, it is sent each second until it stops growing.
 */
static int
await(pid_t client)
{
    static const struct timespec second = {.tv_sec = 1};
    const struct timespec *patience = &second;
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    for (;;) {
        int status;
        for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (pid == client)
                return status;
        }
        if (sigtimedwait(&children, NULL, patience) < 0 && !send_output())
            patience = NULL;
    }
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
    if (output < 0)
        output = open(OUTPUT, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    const uint64_t job = payload_number();
    const long period = payload_number();
    const long scan = payload_number();
    const size_t count = payload_number();
    struct process *const processes = calloc(count, sizeof(*processes));
    if (output < 0 || !processes)
        die("start a job");
    for (size_t i = 0; i < count; ++i)
        processes[i] = payload_process();

    block_children(SIG_BLOCK);
    pass_next_tick();
    driver(XPC_SYS_BEGIN_JOB, count, period, scan);
    host_tell(job, XPC_JOB_BEGIN_TAG, 0, 0, 0, 0);
    for (size_t i = 1; i <= count; ++i)
        start(&processes[i % count]);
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
    send_output();
    end_the_rest();
    send_output();
    free(processes);
}
