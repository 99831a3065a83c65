// SPDX-License-Identifier: GPL-2.0
/* Shows the simulator where a process's marks are, by a work item. */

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

void
xpc_host_marks(u64 begin, u64 end)
{
    BIND(subject, "x0", "rdi", 0);
    BIND(tag, "x1", "rsi", XPC_MARKS_TAG);
    BIND(first, "x4", "r8", begin);
    BIND(last, "x5", "r9", end);
    register u64 result asm(RESULT);

    asm volatile(WORK_BEGIN
                 : "=r"(result)
                 : "r"(subject), "r"(tag), "r"(first), "r"(last)
                 : "memory");
}
