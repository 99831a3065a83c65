// Integrity and confidentiality of the data stack and the DCS, each with the
// property and without.

#include "domains.h"

ENTRY(store_to)
{
    return outcome(here, STORE, a0, 1, 0);
}

ENTRY(own_local)
{
    volatile long local = 77;
    return (long)&local; // NOLINT(clang-analyzer-core.StackAddressEscape)
}

ENTRY(pop_and_push)
{
    const long cause = outcome(here, XPC_OP_CAP_POP, 1, 0, 0);
    if (!cause)
        codoms_push(1);
    return cause;
}

ENTRY(top_of_dcs)
{
    return (long)xpc_inspect(XPC_REG_DCS_TOP);
}

static void
server(int number)
{
    OFFER(store_to);
    OFFER(own_local);
    OFFER(pop_and_push);
    OFFER(top_of_dcs);
}

static void
client(void)
{
    volatile char local = 0;
    CHECK_EQ(invoke(import("store_to", DIPC_STACK_INTEGRITY), (long)&local),
             XPC_FAULT_DOMAIN_STORE);
    CHECK_EQ(
        invoke(import("store_to", DIPC_STACK_CONFIDENTIALITY), (long)&local),
        XPC_FAULT_DOMAIN_STORE);
    CHECK_EQ(local, 0);
    CHECK_EQ(invoke(import("store_to", DIPC_LOW), (long)&local), 0);
    CHECK_EQ(local, 1);

    EXPECT_LOAD(0, here, invoke(import("own_local", DIPC_STACK_INTEGRITY), 0));
    EXPECT_LOAD(XPC_FAULT_DOMAIN_LOAD, here,
                invoke(import("own_local", DIPC_STACK_CONFIDENTIALITY), 0));

    codoms_push(0);
    CHECK_EQ(invoke(import("pop_and_push", DIPC_LOW), 0), 0);
    CHECK_EQ(invoke(import("pop_and_push", DIPC_DCS_INTEGRITY), 0),
             XPC_FAULT_DCS);
    CHECK_EQ(invoke(import("pop_and_push", DIPC_DCS_CONFIDENTIALITY), 0),
             XPC_FAULT_DCS);
    CHECK_EQ(invoke(import("top_of_dcs", DIPC_DCS_INTEGRITY), 0),
             xpc_inspect(XPC_REG_DCS_TOP));
    CHECK(invoke(import("top_of_dcs", DIPC_DCS_CONFIDENTIALITY), 0) >=
          (long)xpc_inspect(XPC_REG_DCS_LIMIT));
    codoms_pop(0);
}
