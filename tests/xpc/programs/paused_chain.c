// Asks for a checkpoint and for CPU switches, two calls deep, and checks that
// the whole chain is intact afterwards. It runs as three processes.

#include <stdio.h>

#include "../conformance/case.h"

static int next;
static _Thread_local long local;

HANDLER(step)
{
    char *const base = xpc_relay_base();
    const xpc_thread caller = xpc_caller();
    const long own = local;
    if (next) {
        xpc_set_mask(8, 8);
        CHECK_EQ(call(next, a0), 2);
        CHECK_EQ(XPC_READ(XPC_REG_MASK_OFFSET), 8);
    } else if (a0) {
        XPC_M5OP(XPC_M5_CHECKPOINT, 0, 0);
        for (volatile int i = 0; i < 100; ++i)
            ; /* gem5 leaves its loop a few instructions late */
        XPC_M5OP(XPC_M5_SWITCH_CPU, 0, 0);
        for (volatile int i = 0; i < 100; ++i)
            ;
        CHECK_NO_ACCESS(base + 8);
    }
    CHECK(xpc_caller() == caller && local == own);
    ++*base;
    return this_process();
}

static void
server(int number)
{
    local = number;
    if (number == 1)
        next = acquire("last");
    serve(number == 1 ? "middle" : "last", step);
}

static void
client(void)
{
    const int id = acquire("middle");
    const char *const spare = segment(PAGE, 3);
    const char *const base = segment(PAGE, XPC_SLOT_ACTIVE);
    xpc_prefetch(id);
    xpc_region_begin("chain", 3);
    for (int round = 0; round < 3; ++round)
        CHECK_EQ(call(id, round == 1), 1);
    xpc_region_end();
    CHECK(base[0] == 3 && base[8] == 3);
    CHECK_EQ(xpc_relay_slot(spare), 3);
    CHECK_FAULT(XPC_FAULT_LINK_UNDERFLOW, XPC_OP_XRET, 0, 0);
    puts("the chain is intact");
}
