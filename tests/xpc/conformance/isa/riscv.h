/* The table of RV64GC. See ../isa.h. */

#define ASM(arm, x86, riscv) riscv
#define PROBE_OFFSET 6

static inline long
modes(void)
{
    long rounding;
    __asm__ volatile("frrm %0" : "=r"(rounding));
    return rounding;
}

static inline void
set_modes(long value)
{
    __asm__ volatile("fsrm %0" : : "r"(value));
}
