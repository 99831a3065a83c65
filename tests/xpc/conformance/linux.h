/* What the cases for Linux alone share. */

#ifndef XPC_TESTS_LINUX_H
#define XPC_TESTS_LINUX_H

#include "case.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>

/* A line of /proc/xpc. */
static inline long
driver_count(const char *name)
{
    char text[256] = "";
    const int file = open("/proc/xpc", O_RDONLY);
    CHECK(read(file, text, sizeof(text) - 1) > 0);
    close(file);
    return strtol(strstr(text, name) + strlen(name), NULL, 10);
}

static inline int
nap(long microseconds)
{
    return nanosleep(&(struct timespec){microseconds / 1000000,
                                        microseconds % 1000000 * 1000},
                     NULL);
}

static inline void
catch_signal(int number, void (*function)(int, siginfo_t *, void *))
{
    const struct sigaction action = {.sa_sigaction = function,
                                     .sa_flags = SA_SIGINFO};
    CHECK_EQ(sigaction(number, &action, NULL), 0);
}

static inline pid_t
start_child(void (*body)(void))
{
    const pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        body();
        _exit(0);
    }
    return child;
}

/* As wait() gives it. */
static inline int
end_of(pid_t child)
{
    int status;
    CHECK_EQ(waitpid(child, &status, 0), child);
    return status;
}

static inline void
check_crash(uint64_t cause, uint64_t detail)
{
    struct xpc_fault fault;
    CHECK_EQ(xpc_collect_fault(&fault), XPC_OK);
    CHECK_EQ(fault.cause, cause);
    CHECK_EQ(fault.detail, detail);
}

#endif /* XPC_TESTS_LINUX_H */
