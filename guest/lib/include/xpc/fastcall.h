/* Registering and making fastcalls, under our Linux. See docs/fastcalls.md. */

#ifndef XPC_FASTCALL_H
#define XPC_FASTCALL_H

#include "xpc/fastcall_abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Asks a provider, such as "/dev/fastcall-empty", for a fastcall, and
 * completes `registration`. Returns the index, or a negated errno.
 */
long fastcall_register(const char *provider,
                       struct fastcall_registration *registration);

/*
 * Returns the fastcall's result, or -ENOENT if the index has none. Like a
 * function, it may change the integer registers that a caller saves.
 */
static inline long
fastcall(unsigned long index, long a, long b, long c)
{
#if defined(__aarch64__)
    register long x0 __asm__("x0") = index, x1 __asm__("x1") = a,
                     x2 __asm__("x2") = b, x3 __asm__("x3") = c,
                     x8 __asm__("x8") = FASTCALL_NR;
    __asm__ volatile("svc #0"
                     : "+r"(x0), "+r"(x1), "+r"(x2), "+r"(x3), "+r"(x8)
                     :
                     : "x4", "x5", "x6", "x7", "x9", "x10", "x11", "x12",
                       "x13", "x14", "x15", "x16", "x17", "memory");
    return x0;
#else
    long result = FASTCALL_NR;
    register long r10 __asm__("r10") = c;
    __asm__ volatile("syscall"
                     : "+a"(result), "+D"(index), "+S"(a), "+d"(b), "+r"(r10)
                     :
                     : "rcx", "r8", "r9", "r11", "memory");
    return result;
#endif
}

#ifdef __cplusplus
}
#endif

#endif /* XPC_FASTCALL_H */
