/* What the mechanisms share whose one service is the kernel's own echo. */

#ifndef XPC_LIB_KERNEL_ECHO_H
#define XPC_LIB_KERNEL_ECHO_H

#include <string.h>

#include "mechanism.h"
#include "xpc/fastcall_abi.h"

static inline void
require_echo(const char *mechanism, const struct ipc_server *server)
{
    if (strcmp(server->service->name, "echo") != 0) {
        xpc_fail("%s: the kernel has only the service 'echo', not '%s'",
                 mechanism, server->service->name);
    }
}

static inline unsigned long
echo_flags(void)
{
    return xpc_param_is("bench.touch", "all") ? FASTCALL_ECHO_WHOLE : 0;
}

/* Out of line, so that a call that succeeds needs no stack frame. */
__attribute__((noinline, cold, unused)) static long
echo_failed(const char *mechanism, long error)
{
    xpc_fail("%s: the echo failed: %s", mechanism, strerror(-error));
}

/* The kernel's errors are negative, so `op` must not be. */
static inline long
echo_checked(const char *mechanism, long reply)
{
    return reply < 0 ? echo_failed(mechanism, reply) : reply;
}

/* Inline as a fastcall is, so that libc's wrapper is not in the comparison. */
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

#endif /* XPC_LIB_KERNEL_ECHO_H */
