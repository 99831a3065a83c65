/* The table of x86-64. See <xpc/isa.h>. */

#ifndef XPC_LIB_ISA_X86_H
#define XPC_LIB_ISA_X86_H

#define XPC_OPERAND "rcx"
#define XPC_AUX "r11"
#define XPC_THIRD "r10"
#define XPC_CALL_CLOBBERS "r9", "r10"
#define XPC_ASM(opcode) ".long " XPC_STRING(XPC_X86_WORD(opcode, 1)) "\n"

#define XPC_M5_ASM(function) ".long " XPC_STRING(XPC_M5_X86_WORD(function))
#define XPC_M5_RESULT "rax"
#define XPC_M5_OUTPUTS(result, second) "=r"(result)
#define XPC_M5_ARG0 "rdi"
#define XPC_M5_ARG1 "rsi"
#define XPC_M5_ARG2 "rdx"
#define XPC_M5_ARG3 "rcx"
#define XPC_M5_ARG4 "r8"
#define XPC_M5_ARG5 "r9"

#define XPC_TRAP_ASM "syscall"
#define XPC_TRAP_NUMBER "rax"
#define XPC_TRAP_ARG0 "rdi"
#define XPC_TRAP_ARG1 "rsi"
#define XPC_TRAP_ARG2 "rdx"
#define XPC_TRAP_ARG3 "r10"
#define XPC_TRAP_ARG4 "r8"
#define XPC_TRAP_ARG5 "r9"
#define XPC_TRAP_ANSWER(number, first) (number)
#define XPC_TRAP_CLOBBERS "memory", "rcx", "r11"

#define XPC_ANY_ALIGNMENT 1

#define XPC_FILLER_ASM "mov $0, %%r8d\n"
#define XPC_FILLER_CLOBBER "r8"

#define XPC_KEPT_REGISTERS "rbx", "rbp", "r12", "r13", "r14", "r15"
#define XPC_KEPT_VECTORS

static inline long
xpc_isa_kernel_call(unsigned call, long a0, long a1, long a2, long a3, long a4)
{
    long result = XPC_SYS_BASE + call;
    register long r3 __asm__("r10") = a3;
    register long r4 __asm__("r8") = a4;
    __asm__ volatile("syscall"
                     : "+a"(result)
                     : "D"(a0), "S"(a1), "d"(a2), "r"(r3), "r"(r4)
                     : "memory", "rcx", "r11");
    return result;
}

static inline long
xpc_isa_system_call(long number, long a, long b, long c, long d)
{
    register long r10 __asm__("r10") = d;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10)
                     : "rcx", "r11", "memory");
    return number;
}

static inline long
xpc_isa_fastcall(long number, unsigned long index, long a, long b, long c)
{
    long result = number;
    register long r10 __asm__("r10") = c;
    __asm__ volatile("syscall"
                     : "+a"(result), "+D"(index), "+S"(a), "+d"(b), "+r"(r10)
                     :
                     : "rcx", "r8", "r9", "r11", "memory");
    return result;
}

#endif /* XPC_LIB_ISA_X86_H */
