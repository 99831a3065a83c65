/* The floating-point modes, and the other state that a caller can spoil. */

#ifndef XPC_TESTS_MODES_H
#define XPC_TESTS_MODES_H

#include "case.h"

#define USUAL_MODES ASM(0L, 0x37f00001f80L, 0L)
/* They round upwards, and flush small numbers to zero. */
#define ODD_MODES ASM(0x1400000L, 0xb7f0000df80L, 3L)
/* On x86, a division by zero traps in the SSE unit, or in the x87. */
#define TRAPPING_SSE 0x37f00001d80L
#define TRAPPING_X87 0x37b00001f80L

/* In both units. Returns 1. Inlined, it would keep constants in the x87. */
__attribute__((noinline, unused)) static long
divide_by_zero(void)
{
    static volatile double zero, quotient;
    static volatile long double long_zero, long_quotient;
    quotient = 1 / zero;
    long_quotient = 1 / long_zero;
    __asm__ volatile(ASM("", "fwait", ""));
    return quotient > 1 && long_quotient > 1;
}

/* x86's direction flag. */
static inline long
runs_backwards(void)
{
    return ASM(0, (__builtin_ia32_readeflags_u64() & 0x400) != 0, 0);
}

static inline void
fill_x87_stack(void)
{
    __asm__ volatile(ASM("", ".rept 8\nfld1\n.endr", ""));
}

/* A callee's work. It returns the modes that it found. */
static inline long
look_at_modes(long to_set, long refuses, long fills_x87_stack)
{
    const long found = modes();
    CHECK(divide_by_zero());
    if (to_set)
        set_modes(to_set);
    if (refuses)
        xpc_refuse();
    if (fills_x87_stack)
        fill_x87_stack();
    return found;
}

/* `look` calls look_at_modes in another process. */
static inline void
check_that_modes_stay_apart(struct xpc_reply look(long, long, long))
{
    for (long refused = 0; refused < 2; ++refused) {
        look(ODD_MODES, refused, 0);
        CHECK_EQ(modes(), USUAL_MODES);
        set_modes(ODD_MODES);
        CHECK_EQ(look(0, refused, 0).value, refused ? 0 : USUAL_MODES);
        CHECK_EQ(modes(), ODD_MODES);
        set_modes(USUAL_MODES);
    }
#if defined(__x86_64__)
    for (int x87 = 0; x87 < 2; ++x87) {
        set_modes(x87 ? TRAPPING_X87 : TRAPPING_SSE);
        CHECK_EQ(look(0, 0, 0).value, USUAL_MODES);
    }
    set_modes(USUAL_MODES);
    fill_x87_stack();
    CHECK_EQ(look(0, 0, 0).value, USUAL_MODES);
    look(0, 0, 1);
    CHECK(divide_by_zero());
#endif
}

#endif /* XPC_TESTS_MODES_H */
