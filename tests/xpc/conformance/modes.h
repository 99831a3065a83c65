/* The floating-point modes, and the other state that a caller can spoil. */

#ifndef XPC_TESTS_MODES_H
#define XPC_TESTS_MODES_H

#include "case.h"

#define USUAL_MODES ASM(0L, 0x37f00001f80L)
/* They round upwards, and flush small numbers to zero. */
#define ODD_MODES ASM(0x1400000L, 0xb7f0000df80L)
/* On x86, a division by zero traps in the SSE unit, or in the x87. */
#define TRAPPING_SSE 0x37f00001d80L
#define TRAPPING_X87 0x37b00001f80L

static inline long
modes(void)
{
#if defined(__aarch64__)
    long control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
#else
    uint32_t sse;
    uint16_t x87;
    __asm__ volatile("stmxcsr %0\nfnstcw %1" : "=m"(sse), "=m"(x87));
    return (long)x87 << 32 | (sse & ~0x3f);
#endif
}

static inline void
set_modes(long value)
{
#if defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(value));
#else
    const uint32_t sse = value;
    const uint16_t x87 = value >> 32;
    __asm__ volatile("ldmxcsr %0\nfninit\nfldcw %1" : : "m"(sse), "m"(x87));
#endif
}

/* In both units. Returns 1. */
static inline long
divide_by_zero(void)
{
    static volatile double zero, quotient;
    static volatile long double long_zero, long_quotient;
    quotient = 1 / zero;
    long_quotient = 1 / long_zero;
    __asm__ volatile(ASM("", "fwait"));
    return quotient > 1 && long_quotient > 1;
}

/* x86's direction flag. */
static inline long
runs_backwards(void)
{
    return ASM(0, (__builtin_ia32_readeflags_u64() & 0x400) != 0);
}

#endif /* XPC_TESTS_MODES_H */
