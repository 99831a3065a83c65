// A crash behind a proxy of one's own process costs only that call, and so
// does a full control stack.
// servers: 0

#include "domains.h"

NO_SERVER

static dipc_function *again;
static long depth;

ENTRY(load)
{
    return *(volatile long *)a0;
}

ENTRY(descend)
{
    ++depth;
    return dipc_invoke(again, 0, 0, 0).value + 1;
}

static void
client(void)
{
    OFFER(load);
    OFFER(descend);
    dipc_function *const proxy = import("load", DIPC_LOW);
    CHECK_CRASH(XPC_FAULT_LOAD, proxy, 0);
    CHECK_EQ(invoke(proxy, (long)&depth), 0);

    again = import("descend", DIPC_LOW);
    CHECK_EQ(invoke(again, 0), DIPC_CALL_DEPTH);
    CHECK_EQ(depth, DIPC_CALL_DEPTH);
}
