/* SPDX-License-Identifier: GPL-2.0 */
/* The table of x86-64. */
#ifndef XPC_DRIVER_ISA_X86_H
#define XPC_DRIVER_ISA_X86_H

#include <asm/processor.h>
#include <asm/ptrace.h>

/* The text of an instruction of the engine's, and its three operands. */
#define XPC_ASM(opcode) ".long " __stringify(XPC_X86_WORD(opcode, 1)) "\n"
#define XPC_OPERAND "rcx"
#define XPC_AUX "r11"
#define XPC_THIRD "r10"
#define XPC_AUX_OF(saved) ((saved)->r11)
#define XPC_THIRD_OF(saved) ((saved)->r10)
#define XPC_THREAD_POINTER XPC_INSTRUCTION(XPC_OP_TP_READ, 0, 0)
#define XPC_ARGUMENT_REGISTERS 6

/* A core that has the engine has no state beyond FXSAVE's. */
struct xpc_context
{
    struct pt_regs regs;
    struct fxregs_state vectors;
    u64 thread_pointer;
};

#define XPC_M5_ASM(function) ".long " __stringify(XPC_M5_X86_WORD(function))
#define XPC_M5_RESULT "rax"
#define XPC_M5_OUTPUTS(result, second) "=r"(result)
#define XPC_M5_ARG0 "rdi"
#define XPC_M5_ARG1 "rsi"
#define XPC_M5_ARG2 "rdx"
#define XPC_M5_ARG3 "rcx"
#define XPC_M5_ARG4 "r8"
#define XPC_M5_ARG5 "r9"

/* The older system calls that a callee may make, beside filter.c's list. */
#define XPC_ISA_SYSCALLS(A)                                                 \
    A(open), A(creat), A(stat), A(lstat), A(access), A(readlink), A(mkdir), \
        A(rmdir), A(mknod), A(unlink), A(link), A(symlink), A(rename),      \
        A(chmod), A(chown), A(lchown), A(getdents), A(pipe), A(dup2),       \
        A(poll), A(select), A(epoll_create), A(epoll_wait), A(eventfd),     \
        A(time)
/* And those that start a process, as labels of a switch. */
#define XPC_ISA_FORKS \
    case __NR_fork:   \
    case __NR_vfork:  \
    case __NR_clone

#endif /* XPC_DRIVER_ISA_X86_H */
