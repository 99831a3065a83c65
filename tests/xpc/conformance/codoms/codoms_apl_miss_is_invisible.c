// A refill changes no register or flag, and an instruction that it interrupts
// happens once.
// hardware: optimised
// servers: 0

#include "domains.h"

NO_SERVER

#define DOMAINS 9

static long
add_with_carry(long *sum, long step)
{
#if defined(__aarch64__)
    __asm__ volatile(
        "cmp xzr, xzr\nldr x9, [%1]\nadc x9, x9, %0\nstr x9, [%1]\ncset %0, cs"
        : "+r"(step)
        : "r"(sum)
        : "x9", "cc", "memory");
#elif defined(__x86_64__)
    __asm__ volatile("stc\nadc %0, (%1)\nmov $1, %0\nsbb $0, %0"
                     : "+r"(step)
                     : "r"(sum)
                     : "cc", "memory");
#elif defined(__riscv)
    __asm__ volatile("addi %0, %0, 1\namoadd.d zero, %0, (%1)\nli %0, 1"
                     : "+r"(step)
                     : "r"(sum)
                     : "memory");
#else
#error "this file has no code for this ISA"
#endif
    return step;
}

static void
client(void)
{
    struct domain domains[DOMAINS];
    for (int i = 0; i < DOMAINS; ++i) {
        domains[i] = new_domain();
        allow(dom_default(), domains[i].handle, CODOMS_WRITE);
    }
    for (long round = 1; round <= 5; ++round) {
        for (int i = 0; i < DOMAINS; ++i)
            CHECK_EQ(add_with_carry((long *)domains[i].data, i), 1);
        for (int i = 0; i < DOMAINS; ++i)
            ((void (*)(void))domains[i].code)();
        for (int i = 0; i < DOMAINS; ++i)
            CHECK_EQ(*(long *)domains[i].data, 42 + round * (i + 1));
    }
}
