// P5: a side that asks for nothing, or spoils its own state, takes nothing
// from the other.

#include "domains.h"

ENTRY(guarded)
{
    volatile long local = 77;
    codoms_push(0);
    codoms_pop(0);
    return (long)&local; // NOLINT(clang-analyzer-core.StackAddressEscape)
}

ENTRY(careless)
{
    codoms_push(0);
    codoms_clear(1 << DIPC_CAP_STACK >>
                 ASM(0, 1, 0)); /* x86 needs its stack to return */
    return 1;
}

ENTRY(stacking)
{
    volatile long local = 77;
    return local;
}

static void
server(int number)
{
    offer_as("guarded", (void *)guarded, usual,
             DIPC_STACK_CONFIDENTIALITY | DIPC_DCS_CONFIDENTIALITY);
    OFFER(careless);
    OFFER(stacking);
}

static void
client(void)
{
    /* The callee's policy holds, although the caller asks for none and has
     * filled its own DCS. */
    dipc_function *const proxy = import("guarded", DIPC_LOW);
    for (int i = 0; i < CODOMS_DCS_ENTRIES; ++i)
        codoms_push(0);
    EXPECT_LOAD(XPC_FAULT_DOMAIN_LOAD, here, invoke(proxy, 0));
    for (int i = 0; i < CODOMS_DCS_ENTRIES; ++i)
        codoms_pop(0);

    /* A caller that drops its stack capability still gives its callee a stack.
     */
    dipc_function *const sloppy = import("careless", DIPC_DCS_INTEGRITY);
    codoms_clear(1 << DIPC_CAP_STACK);
    CHECK_EQ(invoke(sloppy, 0), 1);
    CHECK_EQ(codoms_read(DIPC_CAP_STACK).right, CODOMS_WRITE);
    EXPECT(XPC_FAULT_DCS, here, XPC_OP_CAP_POP, 0, 0, 0);

    /* Under Low that call fails. The callee lives, and the stack is back. */
    dipc_function *const low = import("stacking", DIPC_LOW);
    codoms_clear(1 << DIPC_CAP_STACK);
    CHECK_EQ(dipc_invoke(low, 0, 0, 0).status, XPC_EFAULT);
    CHECK_EQ(invoke(low, 0), 77);
}
