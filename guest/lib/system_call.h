#ifndef XPC_LIB_SYSTEM_CALL_H
#define XPC_LIB_SYSTEM_CALL_H

/*
 * Inline as a fastcall is, so that libc's wrapper is in no comparison. An
 * error is the negative result, and errno stays as it was.
 */
static inline long
system_call(long number, long a, long b, long c, long d)
{
#if defined(__aarch64__)
    register long x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                     x2 __asm__("x2") = c, x3 __asm__("x3") = d,
                     x8 __asm__("x8") = number;
    __asm__ volatile("svc #0"
                     : "+r"(x0)
                     : "r"(x1), "r"(x2), "r"(x3), "r"(x8)
                     : "memory");
    return x0;
#else
    register long r10 __asm__("r10") = d;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10)
                     : "rcx", "r11", "memory");
    return number;
#endif
}

#endif /* XPC_LIB_SYSTEM_CALL_H */
