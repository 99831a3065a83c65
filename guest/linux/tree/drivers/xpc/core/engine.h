/* SPDX-License-Identifier: GPL-2.0 */
/* The engine's privileged instructions. */
#ifndef XPC_DRIVER_CORE_ENGINE_H
#define XPC_DRIVER_CORE_ENGINE_H

#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>

#include "isa/isa.h"

#define XPC_INSTRUCTION(opcode, first, second)                             \
    ({                                                                     \
        const u64 a_ = (first), b_ = (second);                             \
        register u64 one_ asm(XPC_OPERAND) = a_;                           \
        register u64 two_ asm(XPC_AUX) = b_;                               \
        asm volatile(XPC_ASM(opcode) : "+r"(one_) : "r"(two_) : "memory"); \
        one_;                                                              \
    })

#define XPC_INSTRUCTION3(opcode, first, second, third)       \
    ({                                                       \
        const u64 a_ = (first), b_ = (second), c_ = (third); \
        register u64 one_ asm(XPC_OPERAND) = a_;             \
        register u64 two_ asm(XPC_AUX) = b_;                 \
        register u64 three_ asm(XPC_THIRD) = c_;             \
        asm volatile(XPC_ASM(opcode)                         \
                     :                                       \
                     : "r"(one_), "r"(two_), "r"(three_)     \
                     : "memory");                            \
    })

/* An XPC_REG_ or an XPC_INFO_. */
static __always_inline u64
xpc_get(unsigned int reg)
{
    return XPC_INSTRUCTION(XPC_OP_GET, 0, reg);
}

static __always_inline void
xpc_set(unsigned int reg, u64 value)
{
    XPC_INSTRUCTION(XPC_OP_SET, value, reg);
}

static __always_inline u64
xpc_thread_pointer(void)
{
    return XPC_THREAD_POINTER;
}

/* These three move the registers from @first up to @end. */
static inline void
xpc_save_registers(u64 *regs, unsigned int first, unsigned int end)
{
    for (; first < end; first++)
        regs[first] = xpc_get(first);
}

static inline void
xpc_load_registers(const u64 *regs, unsigned int first, unsigned int end)
{
    for (; first < end; first++)
        xpc_set(first, regs[first]);
}

static inline void
xpc_clear_registers(unsigned int first, unsigned int end)
{
    for (; first < end; first++)
        xpc_set(first, 0);
}

#endif /* XPC_DRIVER_CORE_ENGINE_H */
