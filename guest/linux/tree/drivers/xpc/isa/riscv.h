/* SPDX-License-Identifier: GPL-2.0 */
/* The table of RV64GC. */
#ifndef XPC_DRIVER_ISA_RISCV_H
#define XPC_DRIVER_ISA_RISCV_H

#include <asm/ptrace.h>

#undef XPC_GLOBAL_WINDOW
#define XPC_GLOBAL_WINDOW XPC_SV39_GLOBAL_WINDOW
#undef XPC_GLOBAL_BYTES
#define XPC_GLOBAL_BYTES XPC_SV39_GLOBAL_BYTES
#undef XPC_BLOCK_BYTES
#define XPC_BLOCK_BYTES XPC_SV39_BLOCK_BYTES
#undef XPC_BLOCK_MAPPINGS
#define XPC_BLOCK_MAPPINGS XPC_SV39_BLOCK_MAPPINGS
#undef XPC_BLOCK_MAPPINGS_END
#define XPC_BLOCK_MAPPINGS_END XPC_SV39_BLOCK_MAPPINGS_END
#undef XPC_BLOCK_STACK_TOP
#define XPC_BLOCK_STACK_TOP XPC_SV39_BLOCK_STACK_TOP

/* The text of an instruction of the engine's, and its three operands. */
#define XPC_ASM(opcode) ".4byte " __stringify(XPC_RISCV_WORD(opcode, 13)) "\n"
#define XPC_OPERAND "a3"
#define XPC_AUX "t6"
#define XPC_THIRD "t5"
#define XPC_AUX_OF(saved) ((saved)->t6)
#define XPC_THIRD_OF(saved) ((saved)->t5)
#define XPC_THREAD_POINTER (current_pt_regs()->tp)
#define XPC_ARGUMENT_REGISTERS 8

struct xpc_context
{
    struct pt_regs regs;
    struct __riscv_d_ext_state vectors;
};

#define XPC_M5_ASM(function) ".4byte " __stringify(XPC_M5_RISCV_WORD(function))
#define XPC_M5_RESULT "a0"
#define XPC_M5_OUTPUTS(result, second) "=r"(result), "=r"(second)
#define XPC_M5_ARG0 "a0"
#define XPC_M5_ARG1 "a1"
#define XPC_M5_ARG2 "a2"
#define XPC_M5_ARG3 "a3"
#define XPC_M5_ARG4 "a4"
#define XPC_M5_ARG5 "a5"

/* The other system calls that a callee may make, beside filter.c's list. */
#define XPC_ISA_SYSCALLS(A) A(riscv_flush_icache)
/* And those that start a process, as labels of a switch. */
#define XPC_ISA_FORKS case __NR_clone

#endif /* XPC_DRIVER_ISA_RISCV_H */
