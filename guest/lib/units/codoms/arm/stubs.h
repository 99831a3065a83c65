/* dIPC's stubs on AArch64. See <xpc/stub_parts.h>. */

#ifndef XPC_LIB_CODOMS_ARM_STUBS_H
#define XPC_LIB_CODOMS_ARM_STUBS_H

#define DIPC_ISA_WIDEN(word, bytes) (word)
#define DIPC_ISA_FLOAT_FILL 0

/* clang-format off */
#define DIPC_ISA_SCRATCH                                                       \
    "memory", "cc", "x8", "x9", "x12", "x13", "x14", "x15", "x16", "x17",      \
    "x18", "x30", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23",      \
    "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31",                    \
    /* A clobber cannot say that C keeps the lower halves of these. */         \
    "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15"
#define DIPC_ISA_KEPT \
    "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28"

#define DIPC_ENGINE(opcode, operand)       \
    "mov x9, #(" XPC_STRING(operand) ")\n" \
    ".inst " XPC_STRING(XPC_ARM_WORD(opcode, 9)) "\n"

/* So many words, from an address to the top of the stack. */
#define DIPC_COPY(count, from, offset)                                \
    ".set .Lat, 0\n.rept " count "\n"                                 \
    "ldr x9, [" from ", #(" offset " + .Lat)]\nstr x9, [sp, #.Lat]\n" \
    ".set .Lat, .Lat + 8\n.endr\n"

/* x12 has the modes to go back to. Writing them drains the pipeline. */
#define DIPC_RESTORE_MODES \
    "mrs x9, fpcr\ncmp x9, x12\nb.eq 1f\nmsr fpcr, x12\n1:\n"

#define DIPC_ZERO(registers) ".irp n, " registers "\nmov x\\n, #0\n.endr\n"
#define DIPC_ZERO_VECTORS(registers) \
    ".irp n, " registers "\nmovi v\\n\\().2d, #0\n.endr\n"
#define DIPC_HIGH_VECTORS \
    "16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31"

#define DIPC_WORD(passed, n, count, policy) \
    DIPC_ARGUMENT(uint64_t, x##n##_, "x" #n, (passed).words, n, count, policy)
#define DIPC_FLOAT(passed, n, count, policy) \
    DIPC_ARGUMENT(double, d##n##_, "d" #n, (passed).floats, n, count, policy)
#define DIPC_EIGHT(each, passed, count, policy)                     \
    each(passed, 0, count, policy); each(passed, 1, count, policy); \
    each(passed, 2, count, policy); each(passed, 3, count, policy); \
    each(passed, 4, count, policy); each(passed, 5, count, policy); \
    each(passed, 6, count, policy); each(passed, 7, count, policy)

#define DIPC_ISA_CALL(passed, proxy, policy, inputs, vectors, stacked, ...)    \
    ({                                                                         \
        DIPC_EIGHT(DIPC_WORD, passed, inputs, policy);                         \
        DIPC_EIGHT(DIPC_FLOAT, passed, vectors, policy);                       \
        register dipc_function *proxy_ __asm__("x10") = (proxy);               \
        register uint64_t *rest_ __asm__("x11") =                              \
            (stacked) ? (passed).words + 8 : 0;                                \
        __asm__ volatile(                                                      \
            ".if %c[saves]\nmrs x9, fpcr\nstp x29, x9, [sp, #-16]!\n.endif\n"  \
            ".if %c[bytes]\nsub sp, sp, #%c[bytes]\n.endif\n"                  \
            DIPC_COPY("%c[count]", "x11", "0")                                 \
            ".if %c[narrows]\n"                                                \
            DIPC_ENGINE(XPC_OP_CAP_PUSH, DIPC_CAP_STACK)                       \
            DIPC_ENGINE(XPC_OP_CAP_READ, DIPC_CAP_STACK)                       \
            "add x16, sp, #%c[bytes]\nsub x16, x16, x17\n"                     \
            DIPC_ENGINE(XPC_OP_CAP_NARROW, DIPC_CAP_STACK |                    \
                (CODOMS_SOURCE(DIPC_CAP_STACK)) | CODOMS_RIGHT(CODOMS_WRITE))  \
            ".endif\n.if %c[hides]\n"                                          \
            DIPC_ZERO("8, 9, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, "     \
                      "22, 23, 24, 25, 26, 27, 28, 29")                        \
            DIPC_ZERO_VECTORS("8, 9, 10, 11, 12, 13, 14, 15, "                 \
                              DIPC_HIGH_VECTORS)                               \
            ".endif\nblr x10\n.if %c[narrows]\n"                               \
            DIPC_ENGINE(XPC_OP_CAP_POP, DIPC_CAP_STACK)                        \
            ".endif\n.if %c[bytes]\nadd sp, sp, #%c[bytes]\n.endif\n"          \
            ".if %c[saves]\nldp x29, x12, [sp], #16\n"                         \
            DIPC_RESTORE_MODES ".endif\n"                                      \
            : "+r"(x0_), "+r"(x1_), "+r"(x2_), "+r"(x3_), "+r"(x4_),           \
              "+r"(x5_), "+r"(x6_), "+r"(x7_), "+w"(d0_), "+w"(d1_),           \
              "+w"(d2_), "+w"(d3_), "+w"(d4_), "+w"(d5_), "+w"(d6_),           \
              "+w"(d7_), "+r"(proxy_), "+r"(rest_)                             \
            : [saves] "i"((policy) & DIPC_REGISTERS), [count] "i"(stacked),    \
              [bytes] "i"(((stacked) + 1) / 2 * 16),                           \
              [narrows] "i"(DIPC_NARROWS(policy) ? 1 : 0),                     \
              [hides] "i"(DIPC_HIDES(policy) ? 1 : 0)                          \
            : __VA_ARGS__);                                                    \
        (passed).words[0] = x0_;                                               \
        (passed).floats[0] = d0_;                                              \
    })

/* One capability opens all of a domain's pages above its first. */
#define DIPC_OWN_CAPABILITY(first)                           \
    "adrp x17, " first "\n"                                  \
    "mov x16, #" XPC_STRING(XPC_BLOCK_BYTES) "\n"            \
    DIPC_ENGINE(XPC_OP_CAP_MAKE,                             \
                DIPC_CAP_LIBRARY | CODOMS_RIGHT(CODOMS_WRITE))

#define DIPC_ISA_CALLEE(target)                                                \
    ".set .Lbytes, (.Lstacked + 1) / 2 * 16\n"                                 \
    ".if .Lhides\n"                                                            \
    "mrs x12, fpcr\ncbz x12, 2f\nmsr fpcr, xzr\n2:\n"                          \
    "stp x12, x30, [sp, #-16]!\n"                                              \
    ".if .Lbytes\nsub sp, sp, #.Lbytes\n.endif\n"                              \
    DIPC_COPY(".Lstacked", "sp", ".Lbytes + 16")                               \
    "bl " target "\n"                                                          \
    ".if .Lbytes\nadd sp, sp, #.Lbytes\n.endif\n"                              \
    "ldp x12, x30, [sp], #16\n" DIPC_RESTORE_MODES                             \
    DIPC_ENGINE(XPC_OP_CAP_CLEAR, (1 << DIPC_CAP_STACK) - 1)                   \
    ".if .Loutputs == 0\nmov x0, #0\n.endif\n"                                 \
    ".if .Lfloats == 0\nmovi v0.2d, #0\n.endif\n"                              \
    DIPC_ZERO("1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18") \
    DIPC_ZERO_VECTORS("1, 2, 3, 4, 5, 6, 7, " DIPC_HIGH_VECTORS)               \
    "ret\n.else\nb " target "\n.endif\n"
/* clang-format on */

#endif /* XPC_LIB_CODOMS_ARM_STUBS_H */
