// Each event that a program can cause by itself, alone in a phase: from the
// retirement of the instruction before it to that of the one after.

#include <stdio.h>
#include <time.h>

#include <xpc/measure.h>

#define MARK(name) XPC_PHASE_ASM(name) XPC_FILLER_ASM
#define ALONE(name, text) MARK(name) text MARK("")

static inline void
each_event(void)
{
#if defined(__aarch64__)
    __asm__ volatile(
        ".p2align 6\nmov x8, #173\n" ALONE(
            "syscall", "svc #0\n") ".p2align 6\nmrs x3, tpidr_el0\n" //
        ALONE("pointer", "msr tpidr_el0, x3\n")
        :
        :
        : "x0", "x3", "x8", XPC_FILLER_CLOBBER);
#elif defined(__x86_64__)
    __asm__ volatile(".p2align 6\nmov $110, %%eax\n" //
                     ALONE("syscall", "syscall\n")   //
                     ".p2align 6\n" XPC_ASM(XPC_OP_TP_READ)
                         ALONE("pointer", XPC_ASM(XPC_OP_TP_WRITE))
                     :
                     :
                     : "rax", "rcx", "r11", XPC_FILLER_CLOBBER);
#elif defined(__riscv)
    __asm__ volatile(".p2align 6\nli a7, 173\n" ALONE("syscall", "ecall\n")
                     :
                     :
                     : "a0", "a7", XPC_FILLER_CLOBBER);
#else
#error "this file has no code for this ISA"
#endif
}

static long
nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

int
main(void)
{
    XPC_MEASURE(NULL, 50, each_event());
    const long before = nanoseconds();
    for (int i = 0; i < 50; ++i)
        each_event();
    printf("%ld\n", nanoseconds() - before);
    return 0;
}
