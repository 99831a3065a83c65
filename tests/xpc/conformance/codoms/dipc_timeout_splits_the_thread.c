// The caller goes on with an error. The callee runs to its end, and then its
// thread is gone.

#include "domains.h"

static volatile long released, finished;

ENTRY(work)
{
    volatile long local = 6;
    if (a0 == 1) {
        while (!released)
            ;
        finished = local;
    }
    released = a0 == 2;
    return finished + 1;
}

static void
server(int number)
{
    OFFER(work);
}

static void
client(void)
{
    dipc_function *const proxy = import("work", DIPC_HIGH);
    CHECK_EQ(
        dipc_invoke_within(1000, import("work", DIPC_LOW), 0, 0, 0).status,
        XPC_EINVAL);
    CHECK_EQ(dipc_invoke_within(100000000, proxy, 0, 0, 0).value, 1);
    codoms_push(0);
    CHECK_EQ(dipc_invoke_within(3000, proxy, 1, 0, 0).status, XPC_ETIMEOUT);
    codoms_pop(0);
    CHECK_EQ(this_process(), 0);
    CHECK_EQ(invoke(proxy, 0), 1);
    while (invoke(proxy, 2) != 7)
        xpc_yield();
}
