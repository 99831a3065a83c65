/* dIPC's stubs on RISC-V. See <xpc/stub_parts.h>. */

#ifndef XPC_LIB_CODOMS_RISCV_STUBS_H
#define XPC_LIB_CODOMS_RISCV_STUBS_H

/* Even an unsigned int has its sign extended, and a float has ones above it.
 */
#define DIPC_ISA_WIDEN(word, bytes) \
    ((bytes) == 4 ? (uint64_t)(int32_t)(word) : (word))
#define DIPC_ISA_FLOAT_FILL 0xff

/* clang-format off */
#define DIPC_ISA_SCRATCH                                                       \
    "memory", "ra", "t0", "t1", "t4", "t5", "t6", "ft0", "ft1", "ft2", "ft3",  \
    "ft4", "ft5", "ft6", "ft7", "ft8", "ft9", "ft10", "ft11"
#define DIPC_ISA_KEPT                                                          \
    "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11",        \
    XPC_KEPT_VECTORS

#define DIPC_ENGINE(opcode, operand)       \
    "li t1, (" XPC_STRING(operand) ")\n"   \
    ".4byte " XPC_STRING(XPC_RISCV_WORD(opcode, 6)) "\n"

/* So many words, from an address to the top of the stack. */
#define DIPC_COPY(count, from, offset)                            \
    ".set .Lat, 0\n.rept " count "\n"                             \
    "ld t1, (" offset " + .Lat)(" from ")\nsd t1, .Lat(sp)\n"     \
    ".set .Lat, .Lat + 8\n.endr\n"

/* t0 has the mode to go back to. Writing it drains the pipeline. */
#define DIPC_RESTORE_MODES "frrm t1\nbeq t1, t0, 1f\nfsrm t0\n1:\n"

#define DIPC_ZERO(registers) ".irp r, " registers "\nli \\r, 0\n.endr\n"
#define DIPC_ZERO_FLOATS(registers) \
    ".irp n, " registers "\nfmv.d.x f\\n, zero\n.endr\n"
#define DIPC_SCRATCH_FLOATS "0, 1, 2, 3, 4, 5, 6, 7, 28, 29, 30, 31"

#define DIPC_WORD(passed, n, count, policy) \
    DIPC_ARGUMENT(uint64_t, a##n##_, "a" #n, (passed).words, n, count, policy)
#define DIPC_FLOAT(passed, n, count, policy) \
    DIPC_ARGUMENT(double, f##n##_, "fa" #n, (passed).floats, n, count, policy)
#define DIPC_EIGHT(each, passed, count, policy)                     \
    each(passed, 0, count, policy); each(passed, 1, count, policy); \
    each(passed, 2, count, policy); each(passed, 3, count, policy); \
    each(passed, 4, count, policy); each(passed, 5, count, policy); \
    each(passed, 6, count, policy); each(passed, 7, count, policy)

#define DIPC_ISA_CALL(passed, proxy, policy, inputs, vectors, stacked, ...)    \
    ({                                                                         \
        DIPC_EIGHT(DIPC_WORD, passed, inputs, policy);                         \
        DIPC_EIGHT(DIPC_FLOAT, passed, vectors, policy);                       \
        register dipc_function *proxy_ __asm__("t2") = (proxy);                \
        register uint64_t *rest_ __asm__("t3") =                               \
            (stacked) ? (passed).words + 8 : 0;                                \
        __asm__ volatile(                                                      \
            ".if %[saves]\nfrrm t1\naddi sp, sp, -32\n"                        \
            "sd s0, 0(sp)\nsd gp, 8(sp)\nsd t1, 16(sp)\n.endif\n"              \
            ".if %[bytes]\naddi sp, sp, -%[bytes]\n.endif\n"                   \
            DIPC_COPY("%[count]", "t3", "0")                                   \
            ".if %[narrows]\n"                                                 \
            DIPC_ENGINE(XPC_OP_CAP_PUSH, DIPC_CAP_STACK)                       \
            DIPC_ENGINE(XPC_OP_CAP_READ, DIPC_CAP_STACK)                       \
            "addi t5, sp, %[bytes]\nsub t5, t5, t6\n"                          \
            DIPC_ENGINE(XPC_OP_CAP_NARROW, DIPC_CAP_STACK |                    \
                (CODOMS_SOURCE(DIPC_CAP_STACK)) | CODOMS_RIGHT(CODOMS_WRITE))  \
            ".endif\n.if %[hides]\n"                                           \
            DIPC_ZERO("gp, t0, t1, t3, t4, t5, t6, s0, s1, s2, s3, s4, s5, "   \
                      "s6, s7, s8, s9, s10, s11")                              \
            DIPC_ZERO_FLOATS("8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, "  \
                             DIPC_SCRATCH_FLOATS)                              \
            ".endif\njalr t2\n.if %[narrows]\n"                                \
            DIPC_ENGINE(XPC_OP_CAP_POP, DIPC_CAP_STACK)                        \
            ".endif\n.if %[bytes]\naddi sp, sp, %[bytes]\n.endif\n"            \
            ".if %[saves]\nld s0, 0(sp)\nld gp, 8(sp)\nld t0, 16(sp)\n"        \
            "addi sp, sp, 32\n" DIPC_RESTORE_MODES ".endif\n"                  \
            : "+r"(a0_), "+r"(a1_), "+r"(a2_), "+r"(a3_), "+r"(a4_),           \
              "+r"(a5_), "+r"(a6_), "+r"(a7_), "+f"(f0_), "+f"(f1_),           \
              "+f"(f2_), "+f"(f3_), "+f"(f4_), "+f"(f5_), "+f"(f6_),           \
              "+f"(f7_), "+r"(proxy_), "+r"(rest_)                             \
            : [saves] "i"((policy) & DIPC_REGISTERS), [count] "i"(stacked),    \
              [bytes] "i"(((stacked) + 1) / 2 * 16),                           \
              [narrows] "i"(DIPC_NARROWS(policy) ? 1 : 0),                     \
              [hides] "i"(DIPC_HIDES(policy) ? 1 : 0)                          \
            : __VA_ARGS__);                                                    \
        (passed).words[0] = a0_;                                               \
        (passed).floats[0] = f0_;                                              \
    })

/* One capability opens all of a domain's pages above its first. */
#define DIPC_OWN_CAPABILITY(first)                           \
    "lla t6, " first "\n"                                    \
    "li t5, " XPC_STRING(XPC_BLOCK_BYTES) "\n"               \
    DIPC_ENGINE(XPC_OP_CAP_MAKE,                             \
                DIPC_CAP_LIBRARY | CODOMS_RIGHT(CODOMS_WRITE))

#define DIPC_ISA_CALLEE(target)                                                \
    ".set .Lbytes, (.Lstacked + 1) / 2 * 16\n"                                 \
    ".if .Lhides\n"                                                            \
    "frrm t0\nbeqz t0, 2f\nfsrm zero\n2:\n"                                    \
    "addi sp, sp, -(.Lbytes + 16)\n"                                           \
    "sd t0, .Lbytes(sp)\nsd ra, (.Lbytes + 8)(sp)\n"                           \
    DIPC_COPY(".Lstacked", "sp", ".Lbytes + 16")                               \
    "call " target "\n"                                                        \
    "ld t0, .Lbytes(sp)\nld ra, (.Lbytes + 8)(sp)\n"                           \
    "addi sp, sp, .Lbytes + 16\n" DIPC_RESTORE_MODES                           \
    DIPC_ENGINE(XPC_OP_CAP_CLEAR, (1 << DIPC_CAP_STACK) - 1)                   \
    ".if .Loutputs == 0\nli a0, 0\n.endif\n"                                   \
    ".if .Lfloats == 0\nfmv.d.x fa0, zero\n.endif\n"                           \
    DIPC_ZERO("a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6")        \
    DIPC_ZERO_FLOATS("11, 12, 13, 14, 15, 16, 17, " DIPC_SCRATCH_FLOATS)       \
    "ret\n.else\ntail " target "\n.endif\n"
/* clang-format on */

#endif /* XPC_LIB_CODOMS_RISCV_STUBS_H */
