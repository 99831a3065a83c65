/*
 * The list of ISAs. Each has a table, which gives:
 *
 * XPC_ASM(opcode)    the text of an instruction whose operand is XPC_OPERAND.
 *                    Any others are XPC_AUX and XPC_THIRD
 * XPC_CALL_CLOBBERS  the other registers that such an instruction may change
 * XPC_M5_...         the text and the registers of an m5op, and its outputs
 * XPC_TRAP_...       those of a system call. Its answer replaces its number or
 *                    its first argument, and XPC_TRAP_ANSWER picks that one
 * XPC_ANY_ALIGNMENT  whether a load or a store may be unaligned
 * XPC_FILLER_...     an ALU instruction that depends on nothing
 * XPC_KEPT_...       the registers that a function must preserve
 * xpc_isa_...        a kernel call, a system call and a fastcall, inline so
 * that no wrapper of libc's is in a comparison. They leave errno
 */

#ifndef XPC_ISA_H
#define XPC_ISA_H

#include "mem/xpc_engine/abi.h"

#define XPC_STRING_(...) #__VA_ARGS__
#define XPC_STRING(...) XPC_STRING_(__VA_ARGS__)

#if defined(__aarch64__)
#include "../../isa/arm.h"
#elif defined(__x86_64__)
#include "../../isa/x86.h"
#elif defined(__riscv)
#include "../../isa/riscv.h"
#else
#error "libxpc has no table for this ISA"
#endif

/* Binds a variable to the NUMBER, or the ARG0 and so on, of a system call. */
#define XPC_TRAP_REGISTER(role) __asm__(XPC_TRAP_##role)

#endif /* XPC_ISA_H */
