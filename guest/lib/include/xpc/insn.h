/* The engine's instructions, one at a time. */

#ifndef XPC_INSN_H
#define XPC_INSN_H

#include <stddef.h>
#include <stdint.h>

#include "xpc/isa.h"

/* Run any instruction, and give what it leaves in its operand. */
#define XPC_INSTRUCTION(opcode, operand, aux)                     \
    __extension__({                                               \
        const uint64_t first_ = (operand), second_ = (aux);       \
        register uint64_t operand_ __asm__(XPC_OPERAND) = first_; \
        register uint64_t aux_ __asm__(XPC_AUX) = second_;        \
        __asm__ volatile(XPC_ASM(opcode)                          \
                         : "+r"(operand_), "+r"(aux_)             \
                         :                                        \
                         : "memory", XPC_CALL_CLOBBERS);          \
        operand_;                                                 \
    })

/* Read the engine register XPC_REG_... */
#define XPC_READ(reg)                                                  \
    __extension__({                                                    \
        register uint64_t value_ __asm__(XPC_OPERAND);                 \
        __asm__ volatile(XPC_ASM(XPC_OP_READ + (reg)) : "=r"(value_)); \
        value_;                                                        \
    })

/* It tells the kernel a null pointer that a caller caused from any other. */
/* NOLINTNEXTLINE(misc-definitions-in-headers): it is weak */
__attribute__((weak)) volatile long xpc_missed_segment;

/*
 * The active relay segment, or NULL. A callee sees only the part it was
 * passed.
 */
static inline void *
xpc_relay_base(void)
{
    const uint64_t base = XPC_READ(XPC_REG_SEG_VIRTUAL);
    if (__builtin_expect(!base, 0))
        xpc_missed_segment = 1;
    return (void *)base;
}

static inline size_t
xpc_relay_size(void)
{
    return XPC_READ(XPC_REG_SEG_LENGTH) & XPC_SEG_LENGTH_BITS;
}

/* Choose the part of the active segment that calls will pass. */
static inline void
xpc_set_mask(size_t offset, size_t length)
{
    XPC_INSTRUCTION(XPC_OP_SEGMASK, offset, length);
}

/* Exchange the active segment with a slot of the process's list. */
static inline void
xpc_swapseg(size_t slot)
{
    XPC_INSTRUCTION(XPC_OP_SWAPSEG, slot, 0);
}

/* Put an entry in the engine cache, if there is one. Never faults. */
static inline void
xpc_prefetch(long id)
{
    if (id > 0)
        XPC_INSTRUCTION(XPC_OP_XCALL, -id, 0);
}

#endif /* XPC_INSN_H */
