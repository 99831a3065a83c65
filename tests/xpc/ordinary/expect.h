/*
 * The frame of an ordinary program: it knows nothing of xpc, and exits with 0
 * on Linux. The tests run each on the host too, which checks what it expects.
 */

#ifndef XPC_TESTS_EXPECT_H
#define XPC_TESTS_EXPECT_H

#define _GNU_SOURCE

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define PAGE 4096L
#define MILLISECOND 1000000L

static inline void
expect(long got, long wanted, const char *text, const char *file, int line)
{
    if (got == wanted)
        return;
    fprintf(stderr, "%s:%d: %s is %ld, not %ld (errno %d)\n", file, line, text,
            got, wanted, errno);
    _exit(1);
}

#define EQUAL(got, wanted) \
    expect((long)(got), (long)(wanted), #got, __FILE_NAME__, __LINE__)
#define TRUE(condition) \
    expect(!!(condition), 1, #condition, __FILE_NAME__, __LINE__)
#define OK(call) EQUAL(call, 0)
#define FAILS(call, error)                                           \
    expect((long)(call) == -1 ? errno : 0, error, "errno of " #call, \
           __FILE_NAME__, __LINE__)

static inline long
nanoseconds(clockid_t clock)
{
    struct timespec time;
    OK(clock_gettime(clock, &time));
    return time.tv_sec * 1000000000L + time.tv_nsec;
}

static inline pthread_t
spawn(void *(*body)(void *))
{
    pthread_t thread;
    OK(pthread_create(&thread, NULL, body, NULL));
    return thread;
}

static inline void
join(pthread_t thread)
{
    OK(pthread_join(thread, NULL));
}

static inline void
handle(int number, void (*handler)(int, siginfo_t *, void *), int flags)
{
    const struct sigaction action = {.sa_sigaction = handler,
                                     .sa_flags = SA_SIGINFO | flags};
    OK(sigaction(number, &action, NULL));
}

static inline sigset_t
only(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
}

static inline char *
anonymous(size_t size, int protection)
{
    char *const bytes =
        mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    TRUE(bytes != MAP_FAILED);
    return bytes;
}

static inline int
scratch_file(void)
{
    char name[] = "scratchXXXXXX";
    const int fd = mkstemp(name);
    OK(unlink(name));
    return fd;
}

#endif /* XPC_TESTS_EXPECT_H */
