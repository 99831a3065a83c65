// Sleeps and timed waits pass time, and no CPU time.

#include "expect.h"

#include <semaphore.h>
#include <sys/select.h>
#include <sys/time.h>

#define TAKES(call, wanted, least)                              \
    do {                                                        \
        const long before = nanoseconds(CLOCK_MONOTONIC);       \
        EQUAL(call, wanted);                                    \
        TRUE(nanoseconds(CLOCK_MONOTONIC) - before >= (least)); \
    } while (0)

static struct timespec
after(long delay)
{
    const long time = nanoseconds(CLOCK_REALTIME) + delay;
    return (struct timespec){time / 1000000000, time % 1000000000};
}

int
main(void)
{
    struct timeval day;
    OK(gettimeofday(&day, NULL));
    TRUE(labs(time(NULL) - day.tv_sec) < 2);

    const clock_t used = clock();
    TAKES(usleep(20000), 0, 20 * MILLISECOND);
    TRUE(clock() - used < CLOCKS_PER_SEC / 100);
    const long own = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    for (volatile int i = 0; i < 2000; ++i) {
    }
    TRUE(nanoseconds(CLOCK_THREAD_CPUTIME_ID) > own);

    TAKES(poll(NULL, 0, 2), 0, 2 * MILLISECOND);
    TAKES(select(0, NULL, NULL, NULL, &(struct timeval){0, 300}), 0, 300000);
    sem_t never;
    OK(sem_init(&never, 0, 0));
    struct timespec time = after(MILLISECOND);
    FAILS(sem_timedwait(&never, &time), ETIMEDOUT);
    TRUE(nanoseconds(CLOCK_REALTIME) >=
         time.tv_sec * 1000000000L + time.tv_nsec);
    time = after(MILLISECOND);
    OK(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &time, NULL));
    TRUE(nanoseconds(CLOCK_REALTIME) >=
         time.tv_sec * 1000000000L + time.tv_nsec);
    FAILS(nanosleep(&(struct timespec){0, 1000000000}, NULL), EINVAL);
}
