// Running off the end of a page into another domain needs a right, whatever
// the last instruction is.
// servers: 0

#include "domains.h"

NO_SERVER

#define NOP ASM(0xd503201f, 0x00401f0f, 0x13)
#define RETURN ASM(0xd65f03c0, 0xc3, 0x8067)

static void
fall_after(uint32_t last)
{
    static char scratch;
    char *const pages = own_pages(2 * PAGE);
    const dipc_handle next = dom_create();
    *(uint32_t *)(pages + PAGE - 4) = last;
    *(uint32_t *)(pages + PAGE) = RETURN;
    memcpy(pages + PAGE - 4 - PROBE_OFFSET, probes, PROBE_OFFSET);
    const char *const start = pages + PAGE - 4 - PROBE_OFFSET;
    CHECK_EQ(dom_remap(next, dom_default(), pages + PAGE, PAGE), XPC_OK);
    allow(next, dom_default(), CODOMS_READ);

    const struct attempt refused = attempt(start, (long)&scratch, 0);
    CHECK_EQ(refused.fault.cause, XPC_FAULT_DOMAIN_JUMP);
    CHECK_EQ(refused.fault.pc, pages + PAGE);
    allow(dom_default(), next, CODOMS_CALL);
    CHECK_EQ(attempt(start, (long)&scratch, 0).fault.cause, 0);
}

/* Or else a domain could run with bytes of another's choosing. */
static void
straddle(void)
{
    char *const pages = own_pages(2 * PAGE);
    const dipc_handle next = dom_create();
    *(uint32_t *)(pages + PAGE - 2) = NOP;
    CHECK_EQ(dom_remap(next, dom_default(), pages + PAGE, PAGE), XPC_OK);
    allow(dom_default(), next, CODOMS_WRITE);
    CHECK_EQ(attempt(pages + PAGE - 2, 0, 0).fault.cause, XPC_FAULT_FETCH);
}

static void
client(void)
{
    fall_after(NOP);
    /* A store of the aux register's low byte, at the operand. */
    fall_after(ASM(0x39000071, 0x00598844, 0x01f68023));
    fall_after(ASM(XPC_ARM_WORD(XPC_OP_CAP_READ, 3),
                   XPC_X86_WORD(XPC_OP_CAP_READ, 1),
                   XPC_RISCV_WORD(XPC_OP_CAP_READ, 13)));
    if (ASM(0, 1, 0))
        straddle();
}
