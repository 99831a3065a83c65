// SPDX-License-Identifier: GPL-2.0
/* Speaks to the simulator, by m5ops. */

#include <linux/init.h>

#include "driver.h"
#include "requests.h"

#ifdef CONFIG_ARM64
#define M5_ASM(function) ".inst " __stringify(XPC_M5_ARM_WORD(function))
#define BIND(name, arm, x86, value) register u64 name asm(arm) = (u64)(value)
#define RESULT "x0"
#else
#define M5_ASM(function) ".long " __stringify(XPC_M5_X86_WORD(function))
#define BIND(name, arm, x86, value) register u64 name asm(x86) = (u64)(value)
#define RESULT "rax"
#endif

#define M5OP(function, a0, a1, a2, a3, a4, a5)                                \
    ({                                                                        \
        BIND(arg0, "x0", "rdi", a0);                                          \
        BIND(arg1, "x1", "rsi", a1);                                          \
        BIND(arg2, "x2", "rdx", a2);                                          \
        BIND(arg3, "x3", "rcx", a3);                                          \
        BIND(arg4, "x4", "r8", a4);                                           \
        BIND(arg5, "x5", "r9", a5);                                           \
        register u64 result asm(RESULT);                                      \
        asm volatile(M5_ASM(function)                                         \
                     : "=r"(result)                                           \
                     : "r"(arg0), "r"(arg1), "r"(arg2), "r"(arg3), "r"(arg4), \
                       "r"(arg5)                                              \
                     : "memory");                                             \
        result;                                                               \
    })

bool xpc_on_gem5 __ro_after_init;

static int __init
note_gem5(char *unused)
{
    xpc_on_gem5 = true;
    return 1;
}
__setup("xpc.gem5", note_gem5);

/*
 * gem5 reads and writes memory behind the CPU's back, so no access may pass an
 * m5op. On Minor only a load waits for a barrier.
 */
static void
finish_accesses(void)
{
    mb();
    READ_ONCE(xpc_on_gem5);
}

void
xpc_host_marks(u64 begin, u64 end)
{
    M5OP(XPC_M5_WORK_BEGIN, 0, XPC_MARKS_TAG, 0, 0, begin, end);
}

void
xpc_host_eptp_load(bool evicts)
{
    M5OP(XPC_M5_WORK_BEGIN, evicts, XPC_EPTP_TAG, 0, 0, 0, 0);
}

void
xpc_host_request(u64 request)
{
    M5OP(XPC_M5_FAIL, 0, request, 0, 0, 0, 0);
    /* gem5 leaves its loop only at the end of the cycle. */
    finish_accesses();
}

size_t
xpc_host_read(void *buffer, size_t length)
{
    finish_accesses();
    length = M5OP(M5_READ_FILE, buffer, length, 0, 0, 0, 0);
    finish_accesses();
    return length;
}

void
xpc_host_write(const void *data, size_t length, u64 offset)
{
    finish_accesses();
    M5OP(M5_WRITE_FILE, data, length, offset, "guest.out", 0, 0);
}
