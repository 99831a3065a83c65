// A visitor's page faults and ticks are counted for the process that it is in.
// mode: fs

#include "domains.h"

#include "../linux.h"

#include <sys/resource.h>

#define PAGES 64
#define TICK_MICROSECONDS 10000

static int asked[2], told[2];

static long
now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return time.tv_nsec;
}

static long
used(int time)
{
    struct rusage usage;
    CHECK_EQ(getrusage(RUSAGE_SELF, &usage), 0);
    return time ? usage.ru_utime.tv_usec + usage.ru_stime.tv_usec
                : usage.ru_minflt;
}

/* It wakes just before a tick, and is running when that comes. */
ENTRY(work)
{
    volatile char *const pages = own_pages(PAGES * PAGE);
    for (long page = 0; page < PAGES; ++page)
        pages[page * PAGE] = 1;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    nap(2L * TICK_MICROSECONDS - time.tv_nsec / 1000 % TICK_MICROSECONDS -
        300);
    for (const long before = now(); now() == before;)
        continue;
    return 1;
}

/* A callee may not ask, so the server's own thread does. */
ENTRY(report)
{
    long answer;
    CHECK_EQ(write(asked[1], &a0, sizeof(a0)), sizeof(a0));
    CHECK_EQ(read(told[0], &answer, sizeof(answer)), sizeof(answer));
    return answer + 1;
}

static void
server(int number)
{
    CHECK(pipe(asked) == 0 && pipe(told) == 0);
    OFFER(work);
    OFFER(report);
    for (long what; read(asked[0], &what, sizeof(what)) > 0;) {
        what = used((int)what);
        write(told[1], &what, sizeof(what));
    }
}

static void
client(void)
{
    dipc_function *const worker = import("work", DIPC_LOW);
    dipc_function *const reporter = import("report", DIPC_LOW);
    const long their_faults = invoke(reporter, 0), our_faults = used(0);
    const long their_time = invoke(reporter, 1), our_time = used(1);
    invoke(worker, 0);
    CHECK(used(0) - our_faults < PAGES / 4);
    CHECK(invoke(reporter, 0) - their_faults >= PAGES);
    CHECK(invoke(reporter, 1) - their_time > 200);
    CHECK(used(1) - our_time < 200);
}
