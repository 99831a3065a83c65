/* Runs the instruction that its argument names. */

#include <string.h>

#define CASE(name, text)        \
    if (!strcmp(argv[1], name)) \
    __asm__ volatile(text)

int
main(int argc, char **argv)
{
#if defined(__aarch64__)
    CASE("sve", ".inst 0x2518e3e0"); /* ptrue p0.b */
    CASE("pmccntr", "mrs xzr, pmccntr_el0");
    CASE("rndr", "mrs xzr, s3_3_c2_c4_0");
    CASE("brk", "brk 0");
#elif defined(__x86_64__)
    CASE("vex2", "vpaddd %xmm2, %xmm1, %xmm0");
    CASE("vex3", "andn %eax, %eax, %eax");
    CASE("evex", "vpaddd %zmm2, %zmm1, %zmm0");
    CASE("aes", "aesenc %xmm1, %xmm0");
    CASE("rdrand", "rdrand %eax");
    CASE("xgetbv", "xgetbv");
    CASE("fbld", "fbld (%rsp)");
    CASE("lsl", "lsl %eax, %eax");
    CASE("movaps", "mov %rsp, %rax; or $15, %rax; movaps %xmm0, -64(%rax)");
    CASE("int3", "int3");
    CASE("int80", "int $0x80");
    CASE("idiv", "mov $1 << 31, %eax; cdq; mov $-1, %ecx; idiv %ecx");
    CASE("div", "mov $7, %edx; div %rdx");
    /* Division by zero, with that exception unmasked. */
    CASE("divss",
         "push $0x1d80; ldmxcsr (%rsp); pop %rax; cvtsi2ss %eax, %xmm0;"
         "xorps %xmm1, %xmm1; divss %xmm1, %xmm0");
    CASE("fdiv", "push $0x37b; fldcw (%rsp); pop %rax; fldz; fld1;"
                 "fdiv %st(1), %st; fstp %st(0); fstp %st(0)");
#elif defined(__riscv)
    CASE("vector", ".4byte 0x0c007057"); /* vsetvli */
    CASE("andn", ".4byte 0x40007033");
    CASE("sstatus", "csrr zero, sstatus");
    CASE("ebreak", "ebreak");
    CASE("rounding", "fsrmi 5; fadd.d ft0, ft0, ft0");
    CASE("rdinstret", "rdinstret zero");
#else
#error "this file has no code for this ISA"
#endif
    return 0;
}
