/* SPDX-License-Identifier: GPL-2.0 */
/* The engine's privileged instructions, and the tables that it reads. */
#ifndef XPC_ENGINE_H
#define XPC_ENGINE_H

#include <linux/stringify.h>
#include <linux/types.h>
#include <linux/xpc_abi.h>

#ifdef CONFIG_ARM64
#define XPC_OPERAND "x3"
#define XPC_AUX "x17"
#define XPC_THIRD "x16"
#define XPC_ASM(opcode) ".inst " __stringify(XPC_ARM_WORD(opcode, 3)) "\n"
#else
#define XPC_OPERAND "rcx"
#define XPC_AUX "r11"
#define XPC_THIRD "r10"
#define XPC_ASM(opcode) ".long " __stringify(XPC_X86_WORD(opcode, 1)) "\n"
#endif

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
    return XPC_INSTRUCTION(XPC_OP_TP_READ, 0, 0);
}

/* The three words of relay-seg. */
struct xpc_relay
{
    u64 virt, phys, length_and_rights;
};

struct xpc_slot
{
    struct xpc_relay relay;
    u64 padding;
};

struct xpc_record
{
    struct xpc_relay relay;
    u32 mask_offset, mask_length;
    /* The driver makes this 0 when the caller dies. */
    u64 cap;
    u64 stack_pointer, root, pc, seg_list, thread_pointer;
};

struct xpc_entry
{
    u64 cap, cookie, root, pc, seg_list, thread_pointer, padding[2];
};

#endif /* XPC_ENGINE_H */
