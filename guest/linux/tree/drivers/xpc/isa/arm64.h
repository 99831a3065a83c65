/* SPDX-License-Identifier: GPL-2.0 */
/* The table of AArch64. */
#ifndef XPC_DRIVER_ISA_ARM64_H
#define XPC_DRIVER_ISA_ARM64_H

#include <asm/ptrace.h>

/* The text of an instruction of the engine's, and its three operands. */
#define XPC_ASM(opcode) ".inst " __stringify(XPC_ARM_WORD(opcode, 3)) "\n"
#define XPC_OPERAND "x3"
#define XPC_AUX "x17"
#define XPC_THIRD "x16"
#define XPC_AUX_OF(saved) ((saved)->regs[17])
#define XPC_THIRD_OF(saved) ((saved)->regs[16])
#define XPC_THREAD_POINTER XPC_INSTRUCTION(XPC_OP_TP_READ, 0, 0)
#define XPC_ARGUMENT_REGISTERS 8

struct xpc_context
{
    struct pt_regs regs;
    struct user_fpsimd_state vectors;
    u64 thread_pointer;
};

#define XPC_M5_ASM(function) ".inst " __stringify(XPC_M5_ARM_WORD(function))
#define XPC_M5_RESULT "x0"
#define XPC_M5_OUTPUTS(result, second) "=r"(result)
#define XPC_M5_ARG0 "x0"
#define XPC_M5_ARG1 "x1"
#define XPC_M5_ARG2 "x2"
#define XPC_M5_ARG3 "x3"
#define XPC_M5_ARG4 "x4"
#define XPC_M5_ARG5 "x5"

/* The older system calls that a callee may make, beside filter.c's list. */
#define XPC_ISA_SYSCALLS(A)
/* And those that start a process, as labels of a switch. */
#define XPC_ISA_FORKS case __NR_clone

#endif /* XPC_DRIVER_ISA_ARM64_H */
