/* The table of RV64GC. See <xpc/isa.h>. */

#ifndef XPC_LIB_ISA_RISCV_H
#define XPC_LIB_ISA_RISCV_H

#define XPC_OPERAND "a3"
#define XPC_AUX "t6"
#define XPC_THIRD "t5"
#define XPC_CALL_CLOBBERS "t4", "t5"
#define XPC_ASM(opcode) ".4byte " XPC_STRING(XPC_RISCV_WORD(opcode, 13)) "\n"

#define XPC_M5_ASM(function) ".4byte " XPC_STRING(XPC_M5_RISCV_WORD(function))
#define XPC_M5_RESULT "a0"
#define XPC_M5_OUTPUTS(result, second) "=r"(result), "=r"(second)
#define XPC_M5_ARG0 "a0"
#define XPC_M5_ARG1 "a1"
#define XPC_M5_ARG2 "a2"
#define XPC_M5_ARG3 "a3"
#define XPC_M5_ARG4 "a4"
#define XPC_M5_ARG5 "a5"

#define XPC_TRAP_ASM "ecall"
#define XPC_TRAP_NUMBER "a7"
#define XPC_TRAP_ARG0 "a0"
#define XPC_TRAP_ARG1 "a1"
#define XPC_TRAP_ARG2 "a2"
#define XPC_TRAP_ARG3 "a3"
#define XPC_TRAP_ARG4 "a4"
#define XPC_TRAP_ARG5 "a5"
#define XPC_TRAP_ANSWER(number, first) (first)
#define XPC_TRAP_CLOBBERS "memory"

#define XPC_ANY_ALIGNMENT 0

#define XPC_FILLER_ASM "li t1, 0\n"
#define XPC_FILLER_CLOBBER "t1"

#define XPC_KEPT_VECTORS                                                  \
    "fs0", "fs1", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", \
        "fs10", "fs11"
#define XPC_KEPT_REGISTERS                                                    \
    "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", \
        XPC_KEPT_VECTORS

static inline long
xpc_isa_kernel_call(unsigned call, long a0, long a1, long a2, long a3, long a4)
{
    register long result __asm__("a0") = a0, r1 __asm__("a1") = a1,
                         r2 __asm__("a2") = a2, r3 __asm__("a3") = a3,
                         r4 __asm__("a4") = a4,
                         number __asm__("a7") = XPC_SYS_BASE + call;
    __asm__ volatile("ecall"
                     : "+r"(result)
                     : "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(number)
                     : "memory");
    return result;
}

static inline long
xpc_isa_system_call(long number, long a, long b, long c, long d)
{
    register long a0 __asm__("a0") = a, a1 __asm__("a1") = b,
                     a2 __asm__("a2") = c, a3 __asm__("a3") = d,
                     a7 __asm__("a7") = number;
    __asm__ volatile("ecall"
                     : "+r"(a0)
                     : "r"(a1), "r"(a2), "r"(a3), "r"(a7)
                     : "memory");
    return a0;
}

/* The kernel has no fastcalls, and says so. */
#define xpc_isa_fastcall xpc_isa_system_call

#endif /* XPC_LIB_ISA_RISCV_H */
