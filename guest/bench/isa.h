/*
 * The benchmarks' own instructions. Each ISA's table gives the text of:
 *
 * COUNT_ASM        adding 1 to the register TALLY
 * NEXT             a function that returns its argument plus 1
 * ZERO_AUX         clearing XPC_AUX
 * READ_EACH(name)  reading each place of the sweep with this name
 * LOAD_PLUS        loading operand 0 from the sum of itself and operand 1
 * BARRIER          waiting for every access
 *
 * Each ..._CODE declares machine code: a jump by `distance` bytes, direct or
 * through a register, and a return.
 */

#ifndef XPC_BENCH_ISA_H
#define XPC_BENCH_ISA_H

#if defined(__aarch64__)
#include "isa/arm.h"
#elif defined(__x86_64__)
#include "isa/x86.h"
#elif defined(__riscv)
#include "isa/riscv.h"
#else
#error "the benchmarks have no table for this ISA"
#endif

#endif /* XPC_BENCH_ISA_H */
