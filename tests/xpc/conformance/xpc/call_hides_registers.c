// With the full context, neither side finds the other's values in any general
// or vector register, even after a call that the kernel has unwound.

#include "../case.h"

#define MARK "0x5a"

// clang-format off
#define ARM_SCRATCH "4,5,6,7,8,9,10,11,12,13,14,15,16,17,18"
#define ARM_PRESERVED "19,20,21,22,23,24,25,26,27,28,29"
#define ARM_VECTORS "0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"
#define X86_VECTORS "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"
#define RISCV_SCRATCH "t0,t1,t2,t3,t4,t5,t6,a4,a5,a6,a7"
#define RISCV_FLOATS "0,1,2,3,4,5,6,7,10,11,12,13,14,15,16,17,28,29,30,31"
#define EACH(list, text) ".irp n," list "\n" text "\n.endr\n"

#define MARK_SCRATCH ASM(                                                    \
    EACH(ARM_SCRATCH, "mov x\\n, #" MARK)                                    \
    EACH(ARM_VECTORS, "dup v\\n\\().2d, x4")                                 \
    EACH("8,9,10,11,12,13,14,15", "mov v\\n\\().d[1], x4"),                  \
    EACH("rax,r8,r9,r10,r11", "mov $" MARK ", %\\n")                         \
    EACH(X86_VECTORS, "movq %rax, %xmm\\n\npunpcklqdq %xmm\\n, %xmm\\n"), \
    EACH(RISCV_SCRATCH, "li \\n, " MARK) \
    EACH(RISCV_FLOATS, "fmv.d.x f\\n, a4"))

/* Leaves in the result the OR of these registers and of the vectors' `low` and
 * high halves. */
#define GATHER(arm, low, x86, riscv, floats) ASM(                            \
    "mov x0, #0\n" EACH(arm, "orr x0, x0, x\\n")                             \
    EACH(low, "fmov x2, d\\n\norr x0, x0, x2")                               \
    EACH(ARM_VECTORS ",8,9,10,11,12,13,14,15",                               \
         "mov x2, v\\n\\().d[1]\norr x0, x0, x2"),                           \
    EACH(x86, "or %\\n, %rax") EACH(X86_VECTORS, "por %xmm\\n, %xmm0")       \
    "movq %xmm0, %rcx\nor %rcx, %rax\n"                                      \
    "punpckhqdq %xmm0, %xmm0\nmovq %xmm0, %rcx\nor %rcx, %rax\n", \
    "li a0, 0\n" EACH(riscv, "or a0, a0, \\n") \
    EACH(floats, "fmv.x.d a2, f\\n\nor a0, a0, a2"))

/* A bare entry that returns what it finds, and a handler that leaves marks.
 * With an argument, that one then makes the kernel call XPC_SYS_REFUSE. */
void snoop(void);
handler litter;
__asm__(".text\nsnoop:\n"
    GATHER("4,5,6,7,8,9,10,11,12,13,14,18," ARM_PRESERVED ",30",
           ARM_VECTORS ",8,9,10,11,12,13,14,15", "rbx,rbp,r8,r12,r13,r14,r15",
           "ra,gp,t0,t1,t2,t3,a4,a5,a6,a7,s0,s1,s2,s3,s4,s5,s6,s7,s8,s9,s10,s11",
           RISCV_FLOATS ",8,9,18,19,20,21,22,23,24,25,26,27")
    ASM("mov x1, #0\n", "xor %edx, %edx\n", "li a1, 0\n") XPC_ASM(XPC_OP_XRET)
    "litter:\n" MARK_SCRATCH ASM(
    "mov x2, x4\nmov x3, x4\ncbnz x0, 1f\nret\n"
    "1: ldr x8, =" XPC_STRING(XPC_SYS_BASE + XPC_SYS_REFUSE) "\nsvc #0\n.ltorg\n",
    "test %rdi, %rdi\n" EACH("rcx,rsi,rdi", "mov %rax, %\\n")
    "mov $0, %eax\njnz 1f\nret\n"
    "1: mov $" XPC_STRING(XPC_SYS_BASE + XPC_SYS_REFUSE) ", %eax\nsyscall\n",
    "mv a2, a4\nmv a3, a4\nbnez a0, 1f\nret\n"
    "1: li a7, " XPC_STRING(XPC_SYS_BASE + XPC_SYS_REFUSE) "\necall\n"));

/* Calls with marks in the scratch registers and in one that C preserves. The
 * first gives the callee's value; the second what it finds afterwards. */
long marked(int id), afterwards(int id, long refused);
__asm__(".text\nmarked:\n" ASM(
    "stp x19, x30, [sp, #-16]!\nmov x19, #" MARK "\n" MARK_SCRATCH
    "bl xpc_invoke\nldp x19, x30, [sp], #16\nret\n",
    "push %rbx\nmov $" MARK ", %ebx\n" MARK_SCRATCH
    "call xpc_invoke\npop %rbx\nret\n",
    "addi sp, sp, -16\nsd s1, (sp)\nsd ra, 8(sp)\nli s1, " MARK "\n" MARK_SCRATCH
    "call xpc_invoke\nld s1, (sp)\nld ra, 8(sp)\naddi sp, sp, 16\nret\n")
    "afterwards:\n" ASM("str x30, [sp, #-16]!\nbl xpc_invoke\n",
                        "push %rax\ncall xpc_invoke\n",
                        "addi sp, sp, -16\nsd ra, (sp)\ncall xpc_invoke\n")
    GATHER("2,3," ARM_SCRATCH, ARM_VECTORS, "rcx,rsi,rdi,r8,r9,r10,r11",
           "a2,a3," RISCV_SCRATCH, RISCV_FLOATS)
    ASM("ldr x30, [sp], #16\nret\n", "pop %rcx\nret\n",
        "ld ra, (sp)\naddi sp, sp, 16\nret\n"));
// clang-format on

static void
server(int number)
{
    xpc_publish("snoop", xpc_register_bare(snoop, 0, 0));
    serve("litter", litter);
}

static void
client(void)
{
    CHECK_EQ(marked(acquire("snoop")), 0);
    const int id = acquire("litter");
    CHECK_EQ(afterwards(id, 0), 0);
    CHECK_EQ(afterwards(id, 1), 0);
}
