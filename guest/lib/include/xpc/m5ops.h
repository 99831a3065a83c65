/* gem5's pseudo-instructions. Arguments go as in a C call. */

#ifndef XPC_M5OPS_H
#define XPC_M5OPS_H

#include "xpc/insn.h"

#define XPC_M5_BIND(n, value) \
    register uint64_t m5_arg##n __asm__(XPC_M5_ARG##n) = (uint64_t)(value)

/* Call the m5op XPC_M5_... The arguments must not call functions. */
#define XPC_M5OP(function, a0, a1)                            \
    __extension__({                                           \
        XPC_M5_BIND(0, a0);                                   \
        XPC_M5_BIND(1, a1);                                   \
        register uint64_t m5_result __asm__(XPC_M5_RESULT);   \
        __asm__ volatile(XPC_M5_ASM(function)                 \
                         : XPC_M5_OUTPUTS(m5_result, m5_arg1) \
                         : "r"(m5_arg0), "r"(m5_arg1)         \
                         : "memory");                         \
        m5_result;                                            \
    })

#define XPC_M5OP6(function, a0, a1, a2, a3, a4, a5)                  \
    do {                                                             \
        XPC_M5_BIND(0, a0);                                          \
        XPC_M5_BIND(1, a1);                                          \
        XPC_M5_BIND(2, a2);                                          \
        XPC_M5_BIND(3, a3);                                          \
        XPC_M5_BIND(4, a4);                                          \
        XPC_M5_BIND(5, a5);                                          \
        register uint64_t result __asm__(XPC_M5_RESULT);             \
        __asm__ volatile(XPC_M5_ASM(function)                        \
                         : XPC_M5_OUTPUTS(result, m5_arg1)           \
                         : "r"(m5_arg0), "r"(m5_arg1), "r"(m5_arg2), \
                           "r"(m5_arg3), "r"(m5_arg4), "r"(m5_arg5)  \
                         : "memory");                                \
    } while (0)

#endif /* XPC_M5OPS_H */
