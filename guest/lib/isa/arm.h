/* The table of AArch64. See <xpc/isa.h>. */

#ifndef XPC_LIB_ISA_ARM_H
#define XPC_LIB_ISA_ARM_H

#define XPC_OPERAND "x3"
#define XPC_AUX "x17"
#define XPC_THIRD "x16"
#define XPC_CALL_CLOBBERS "x15", "x16"
#define XPC_ASM(opcode) ".inst " XPC_STRING(XPC_ARM_WORD(opcode, 3)) "\n"

#define XPC_M5_ASM(function) ".inst " XPC_STRING(XPC_M5_ARM_WORD(function))
#define XPC_M5_RESULT "x0"
#define XPC_M5_OUTPUTS(result, second) "=r"(result)
#define XPC_M5_ARG0 "x0"
#define XPC_M5_ARG1 "x1"
#define XPC_M5_ARG2 "x2"
#define XPC_M5_ARG3 "x3"
#define XPC_M5_ARG4 "x4"
#define XPC_M5_ARG5 "x5"

#define XPC_TRAP_ASM "svc #0"
#define XPC_TRAP_NUMBER "x8"
#define XPC_TRAP_ARG0 "x0"
#define XPC_TRAP_ARG1 "x1"
#define XPC_TRAP_ARG2 "x2"
#define XPC_TRAP_ARG3 "x3"
#define XPC_TRAP_ARG4 "x4"
#define XPC_TRAP_ARG5 "x5"
#define XPC_TRAP_ANSWER(number, first) (first)
#define XPC_TRAP_CLOBBERS "memory"

#define XPC_ANY_ALIGNMENT 1

#define XPC_FILLER_ASM "orr x9, xzr, xzr\n"
#define XPC_FILLER_CLOBBER "x9"

#define XPC_KEPT_REGISTERS                                                \
    "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", \
        "x29", "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15"
#define XPC_KEPT_VECTORS "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15"

static inline long
xpc_isa_kernel_call(unsigned call, long a0, long a1, long a2, long a3, long a4)
{
    register long result __asm__("x0") = a0;
    register long r1 __asm__("x1") = a1;
    register long r2 __asm__("x2") = a2;
    register long r3 __asm__("x3") = a3;
    register long r4 __asm__("x4") = a4;
    register long number __asm__("x8") = XPC_SYS_BASE + call;
    __asm__ volatile("svc #0"
                     : "+r"(result)
                     : "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(number)
                     : "memory");
    return result;
}

static inline long
xpc_isa_system_call(long number, long a, long b, long c, long d)
{
    register long x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                     x2 __asm__("x2") = c, x3 __asm__("x3") = d,
                     x8 __asm__("x8") = number;
    __asm__ volatile("svc #0"
                     : "+r"(x0)
                     : "r"(x1), "r"(x2), "r"(x3), "r"(x8)
                     : "memory");
    return x0;
}

static inline long
xpc_isa_fastcall(long number, unsigned long index, long a, long b, long c)
{
    register long x0 __asm__("x0") = index, x1 __asm__("x1") = a,
                     x2 __asm__("x2") = b, x3 __asm__("x3") = c,
                     x8 __asm__("x8") = number;
    __asm__ volatile("svc #0"
                     : "+r"(x0), "+r"(x1), "+r"(x2), "+r"(x3), "+r"(x8)
                     :
                     : "x4", "x5", "x6", "x7", "x9", "x10", "x11", "x12",
                       "x13", "x14", "x15", "x16", "x17", "memory");
    return x0;
}

#endif /* XPC_LIB_ISA_ARM_H */
