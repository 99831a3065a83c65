// Timers send signals, which cut waits short.

#include "expect.h"

#include <sys/time.h>
#include <sys/timerfd.h>

static volatile int ticks, value;

static void
tick(int number, siginfo_t *info, void *context)
{
    ++ticks;
    value = info->si_value.sival_int;
}

static void
set_interval(int which, long first, long period)
{
    OK(setitimer(which, &(struct itimerval){{0, period}, {0, first}}, NULL));
}

int
main(void)
{
    handle(SIGALRM, tick, 0);
    set_interval(ITIMER_REAL, 500, 500);
    struct timespec left;
    FAILS(nanosleep(&(struct timespec){5}, &left), EINTR);
    EQUAL(left.tv_sec, 4);
    while (ticks < 3)
        FAILS(pause(), EINTR);
    set_interval(ITIMER_REAL, 0, 0);
    OK(alarm(7));
    EQUAL(alarm(0), 7);

    ticks = 0;
    handle(SIGPROF, tick, 0);
    set_interval(ITIMER_PROF, 10, 0);
    while (!ticks) {
    }

    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL,
                             .sigev_signo = SIGUSR1,
                             .sigev_value = {42}};
    const sigset_t set = only(SIGUSR1);
    OK(sigprocmask(SIG_BLOCK, &set, NULL));
    OK(timer_create(CLOCK_MONOTONIC, &event, &timer));
    const struct itimerspec often = {{0, 100000}, {0, 100000}};
    OK(timer_settime(timer, 0, &often, NULL));
    usleep(1000);
    siginfo_t info;
    EQUAL(sigwaitinfo(&set, &info), SIGUSR1);
    EQUAL(info.si_value.sival_int, 42);
    TRUE(info.si_overrun >= 8);
    OK(timer_delete(timer));

    const int fd = timerfd_create(CLOCK_MONOTONIC, 0);
    OK(timerfd_settime(fd, 0, &often, NULL));
    uint64_t count = 0;
    EQUAL(read(fd, &count, sizeof(count)), sizeof(count));
    usleep(500);
    EQUAL(read(fd, &count, sizeof(count)), sizeof(count));
    TRUE(count >= 4);
}
