// A handler that runs in mid-computation changes none of it.

#include "expect.h"

#include <fenv.h>
#include <sys/time.h>

static volatile int ticks;
static volatile double seed = 1.25, sink;

static void
disturb(int number, siginfo_t *info, void *context)
{
    fesetround(FE_UPWARD);
    sink = seed / 3 + (double)((long double)seed / 7);
    if (++ticks == 20)
        setitimer(ITIMER_REAL, &(struct itimerval){}, NULL);
}

__attribute__((noinline)) static long
compute(void)
{
    double x = seed, y = seed;
    long carries = 0;
    for (unsigned long i = 0, sum = 0; i < 300; ++i) {
        x = x / 3 + y;
        y = y * 0.7 + 0.1;
        carries += __builtin_add_overflow(sum, i << 57, &sum);
    }
    return (long)(x * 1e18) + carries;
}

int
main(void)
{
    const long wanted = compute();
    handle(SIGALRM, disturb, 0);
    OK(setitimer(ITIMER_REAL, &(struct itimerval){{0, 7}, {0, 7}}, NULL));
    while (ticks < 20)
        EQUAL(compute(), wanted);
    EQUAL(fegetround(), FE_TONEAREST);
}
