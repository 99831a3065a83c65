/* Kernel calls, which are the same in syscall emulation and under Linux. */
#include <errno.h>

#include "internal.h"

static long
trap(unsigned call, long a0, long a1, long a2, long a3, long a4)
{
#if defined(__aarch64__)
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
#else
    long result = XPC_SYS_BASE + call;
    register long r3 __asm__("r10") = a3;
    register long r4 __asm__("r8") = a4;
    __asm__ volatile("syscall"
                     : "+a"(result)
                     : "D"(a0), "S"(a1), "d"(a2), "r"(r3), "r"(r4)
                     : "memory", "rcx", "r11");
#endif
    return result;
}

void
xpc_declare_marks(void)
{
    static _Atomic int marked;
    if (!marked) {
        XPC_LINK_MARKS();
        trap(XPC_SYS_MARKS, (long)xpc_marks_begin, (long)xpc_marks_end,
             (long)xpc_param("process", -1), 0, 0);
        marked = 1;
    }
}

long
xpc_kernel(unsigned call, long a0, long a1, long a2, long a3, long a4)
{
    xpc_declare_marks();
    const long answer = trap(call, a0, a1, a2, a3, a4);
    return answer == -ENOSYS ? XPC_ENODEV : answer;
}

/* The kernel returns from XPC_SYS_TRY a second time, with the cause. */
int
xpc_try(void (*body)(void *), void *arg, struct xpc_fault *fault)
{
    const long cause = trap(XPC_SYS_TRY, (long)fault, 0, 0, 0, 0);
#if defined(__aarch64__)
    /* Linux's driver does not bring the vector registers back. */
    __asm__ volatile(""
                     :
                     :
                     : "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15");
#endif
    if (cause)
        return (int)cause;
    body(arg);
    return (int)trap(XPC_SYS_END_TRY, 0, 0, 0, 0, 0);
}
