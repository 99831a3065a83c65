// SPDX-License-Identifier: GPL-2.0
/* Speaks to the simulator, by m5ops. */

#include <linux/init.h>

#include "core/host.h"
#include "core/objects.h"
#include "requests.h"

#define BIND(n, value) register u64 arg##n asm(XPC_M5_ARG##n) = (u64)(value)

#define M5OP(function, a0, a1, a2, a3, a4, a5)                                \
    ({                                                                        \
        BIND(0, a0);                                                          \
        BIND(1, a1);                                                          \
        BIND(2, a2);                                                          \
        BIND(3, a3);                                                          \
        BIND(4, a4);                                                          \
        BIND(5, a5);                                                          \
        register u64 result asm(XPC_M5_RESULT);                               \
        asm volatile(XPC_M5_ASM(function)                                     \
                     : XPC_M5_OUTPUTS(result, arg1)                           \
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
xpc_host_note(u64 tag, u64 value)
{
    M5OP(XPC_M5_WORK_BEGIN, value, tag, 0, 0, 0, 0);
}

void
xpc_host_order(u64 tag, void *order)
{
    finish_accesses();
    xpc_host_note(tag, __pa(order));
    finish_accesses();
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
