/*
 * Each ISA's table gives ASM, which picks that ISA's of its arguments, the
 * PROBE_OFFSET of probes.h, and the floating-point modes as one word.
 */

#ifndef XPC_TESTS_ISA_H
#define XPC_TESTS_ISA_H

#include <stdint.h>

#if defined(__aarch64__)
#include "isa/arm.h"
#elif defined(__x86_64__)
#include "isa/x86.h"
#elif defined(__riscv)
#include "isa/riscv.h"
#else
#error "the conformance cases have no table for this ISA"
#endif

#endif /* XPC_TESTS_ISA_H */
