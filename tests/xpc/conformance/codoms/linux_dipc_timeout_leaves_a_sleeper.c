// A callee that is asleep in the kernel when its time passes wakes in its own
// process's thread, which ends with the call. So does one within a process.
// mode: fs

#include "domains.h"

#include "../linux.h"

static int gate[2];
static _Thread_local long mark;
static volatile double woken;

ENTRY(work)
{
    char byte;
    if (a0 == 0)
        return (long)woken + 1;
    if (a0 == 1)
        return write(gate[1], "", 1);
    const double kept = (double)a0 * 1.5;
    mark = a0;
    CHECK_EQ(read(gate[0], &byte, 1), 1);
    woken = kept + (double)mark;
    return 1;
}

static void
server(int number)
{
    CHECK_EQ(pipe(gate), 0);
    OFFER(work);
}

static void
time_out(dipc_function *proxy, long number)
{
    CHECK_EQ(dipc_invoke_within(100000, proxy, number, 0, 0).status,
             XPC_ETIMEOUT);
    invoke(proxy, 1);
    while (invoke(proxy, 0) != number * 5 / 2 + 1)
        nap(100);
    nap(2000);
}

static void
check(dipc_function *proxy)
{
    invoke(proxy, 0);
    time_out(proxy, 2);
    const long objects = driver_count("objects"),
               pages = driver_count("pages");
    time_out(proxy, 4);
    CHECK(driver_count("objects") == objects &&
          driver_count("pages") == pages);
}

static void
client(void)
{
    check(import("work", DIPC_HIGH));
    CHECK_EQ(pipe(gate), 0);
    offer_as("own", (void *)work, usual, DIPC_LOW);
    check(import("own", DIPC_HIGH));
}
