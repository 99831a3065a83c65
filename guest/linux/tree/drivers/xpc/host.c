// SPDX-License-Identifier: GPL-2.0
/* Tells the simulator, by work items, what only the kernel knows. */

#include "driver.h"

#ifdef CONFIG_ARM64
#define WORK_BEGIN ".inst " __stringify(XPC_M5_ARM_WORD(XPC_M5_WORK_BEGIN))
#define BIND(name, arm, x86, value) register u64 name asm(arm) = (value)
#define RESULT "x0"
#else
#define WORK_BEGIN ".long " __stringify(XPC_M5_X86_WORD(XPC_M5_WORK_BEGIN))
#define BIND(name, arm, x86, value) register u64 name asm(x86) = (value)
#define RESULT "rax"
#endif

static void
tell(u64 about, u64 kind, u64 begin, u64 end)
{
    BIND(subject, "x0", "rdi", about);
    BIND(tag, "x1", "rsi", kind);
    BIND(first, "x4", "r8", begin);
    BIND(last, "x5", "r9", end);
    register u64 result asm(RESULT);

    asm volatile(WORK_BEGIN
                 : "=r"(result)
                 : "r"(subject), "r"(tag), "r"(first), "r"(last)
                 : "memory");
}

void
xpc_host_marks(u64 begin, u64 end)
{
    tell(0, XPC_MARKS_TAG, begin, end);
}

void
xpc_host_eptp_load(bool evicts)
{
    tell(evicts, XPC_EPTP_TAG, 0, 0);
}
