// A crash at the end of a chain, and then a kill in its middle.
// servers: 3

#include "domains.h"

static dipc_function *crasher, *killer;

ENTRY(crash)
{
    return *(volatile long *)a0;
}

ENTRY(kill_the_middle)
{
    CHECK_EQ(xpc_kill(1), XPC_OK);
    return 5;
}

ENTRY(alive)
{
    return 1;
}

ENTRY(middle)
{
    return dipc_invoke(a0 ? killer : crasher, 0, 0, 0).status;
}

static void
server(int number)
{
    if (number == 1) {
        crasher = import("crash", DIPC_LOW);
        killer = import("kill_the_middle", DIPC_HIGH);
        OFFER(middle);
    } else if (number == 2) {
        OFFER(crash);
    } else {
        OFFER(kill_the_middle);
        OFFER(alive);
    }
}

static void
client(void)
{
    struct xpc_fault fault;
    static _Thread_local volatile long own;
    own = 3;
    dipc_function *const proxy = import("middle", DIPC_HIGH);
    CHECK_EQ(invoke(proxy, 0), XPC_EDEAD);
    CHECK_EQ(xpc_collect_fault(&fault), XPC_OK);
    CHECK_EQ(fault.process, 2);
    CHECK_EQ(invoke(proxy, 0), XPC_EDEAD);

    CHECK_EQ(dipc_invoke(proxy, 1, 0, 0).status, XPC_EDEAD);
    CHECK_EQ(dipc_invoke(proxy, 1, 0, 0).status, XPC_EDEAD);
    CHECK_EQ(dipc_error(), XPC_OK);
    CHECK_EQ(own, 3);
    CHECK_EQ(this_process(), 0);
    CHECK_EQ(invoke(import("alive", DIPC_LOW), 0), 1);
}
