/* dIPC's stubs on x86-64. See <xpc/stub_parts.h>. */

#ifndef XPC_LIB_CODOMS_X86_STUBS_H
#define XPC_LIB_CODOMS_X86_STUBS_H

#define DIPC_ISA_WIDEN(word, bytes) (word)
#define DIPC_ISA_FLOAT_FILL 0

/* clang-format off */
#define DIPC_ISA_SCRATCH                                                      \
    "memory", "cc", "r10", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12",         \
    "xmm13", "xmm14", "xmm15", "st", "st(1)", "st(2)", "st(3)", "st(4)",      \
    "st(5)", "st(6)", "st(7)"
#define DIPC_ISA_KEPT "rbx", "r12", "r13", "r14", "r15"

/* Intel's syntax needs no %, which only an asm with operands would double. */
#define DIPC_INTEL(text) ".intel_syntax noprefix\n" text ".att_syntax\n"

#define DIPC_ENGINE(opcode, operand)           \
    ".set .Lvalue, " XPC_STRING(operand) "\n"  \
    "mov eax, .Lvalue\n.long " XPC_STRING(XPC_X86_WORD(opcode, 0)) "\n"

/* So many words, from an address to the top of the stack. */
#define DIPC_COPY(from)                                   \
    ".set .Lat, 0\n.rept .Lstacked\n"                     \
    "mov r10, [" from " + .Lat]\nmov [rsp + .Lat], r10\n" \
    ".set .Lat, .Lat + 8\n.endr\n"

/* In 16 bytes of the stack. Loading them is slow, so it waits for a change. */
#define DIPC_SAVE_MODES "sub rsp, 16\nstmxcsr [rsp]\nfnstcw [rsp + 4]\n"
#define DIPC_LOAD_MODES(offset)                                            \
    "ldmxcsr [rsp + " offset "]\nfldcw [rsp + " offset " + 4]\n"
#define DIPC_RESTORE_MODES                                                 \
    "stmxcsr [rsp + 8]\nfnstcw [rsp + 12]\n"                               \
    "mov ecx, [rsp + 8]\nxor ecx, [rsp]\nand ecx, 0xffc0\n"                \
    "movzx esi, word ptr [rsp + 12]\nxor si, [rsp + 4]\nor ecx, esi\n"     \
    "jz 3f\n" DIPC_LOAD_MODES("0") "3:\nadd rsp, 16\nemms\n"

#define DIPC_ZERO(registers) ".irp n, " registers "\nxor \\n, \\n\n.endr\n"
#define DIPC_ZERO_VECTORS(numbers) \
    ".irp n, " numbers "\nxorps xmm\\n, xmm\\n\n.endr\n"
#define DIPC_HIGH_VECTORS "8, 9, 10, 11, 12, 13, 14, 15"

#define DIPC_WORD(passed, n, reg, count, policy) \
    DIPC_ARGUMENT(uint64_t, reg##_, #reg, (passed).words, n, count, policy)
#define DIPC_FLOAT(passed, n, count, policy) \
    DIPC_ARGUMENT(double, d##n##_, "xmm" #n, (passed).floats, n, count, policy)

/* The compiler knows of no call here, so the stack may have a red zone and any
 * alignment. */
#define DIPC_ISA_CALL(passed, proxy, policy, inputs, vectors, stacked, ...)    \
    ({                                                                         \
        DIPC_WORD(passed, 0, rdi, inputs, policy);                             \
        DIPC_WORD(passed, 1, rsi, inputs, policy);                             \
        DIPC_WORD(passed, 2, rdx, inputs, policy);                             \
        DIPC_WORD(passed, 3, rcx, inputs, policy);                             \
        DIPC_WORD(passed, 4, r8, inputs, policy);                              \
        DIPC_WORD(passed, 5, r9, inputs, policy);                              \
        DIPC_FLOAT(passed, 0, vectors, policy);                                \
        DIPC_FLOAT(passed, 1, vectors, policy);                                \
        DIPC_FLOAT(passed, 2, vectors, policy);                                \
        DIPC_FLOAT(passed, 3, vectors, policy);                                \
        DIPC_FLOAT(passed, 4, vectors, policy);                                \
        DIPC_FLOAT(passed, 5, vectors, policy);                                \
        DIPC_FLOAT(passed, 6, vectors, policy);                                \
        DIPC_FLOAT(passed, 7, vectors, policy);                                \
        register uint64_t rax_ __asm__("rax") = (uint64_t)(proxy);             \
        register uint64_t *rest_ __asm__("r11") =                              \
            (stacked) ? (passed).words + 6 : 0;                                \
        __asm__ volatile(                                                      \
            ".set .Lstacked, %c[count]\n.set .Lbytes, %c[bytes]\n" DIPC_INTEL( \
            "mov r10, rsp\nsub rsp, 128\nand rsp, -16\npush r10\npush rbp\n"   \
            ".if %c[saves]\n" DIPC_SAVE_MODES ".endif\n"                       \
            ".if .Lbytes\nsub rsp, .Lbytes\n.endif\n" DIPC_COPY("r11")         \
            ".if %c[narrows]\nmov rbp, rax\n"                                  \
            DIPC_ENGINE(XPC_OP_CAP_PUSH, DIPC_CAP_STACK)                       \
            DIPC_ENGINE(XPC_OP_CAP_READ, DIPC_CAP_STACK)                       \
            "lea r10, [rsp + .Lbytes]\nsub r10, r11\n"                         \
            DIPC_ENGINE(XPC_OP_CAP_NARROW, DIPC_CAP_STACK |                    \
                (CODOMS_SOURCE(DIPC_CAP_STACK)) | CODOMS_RIGHT(CODOMS_WRITE))  \
            "mov rax, rbp\n.endif\n.if %c[hides]\n"                            \
            DIPC_ZERO("ebx, ebp, r10d, r11d, r12d, r13d, r14d, r15d")          \
            DIPC_ZERO_VECTORS(DIPC_HIGH_VECTORS)                               \
            ".endif\ncall rax\n.if %c[narrows]\nmov rbp, rax\n"                \
            DIPC_ENGINE(XPC_OP_CAP_POP, DIPC_CAP_STACK)                        \
            "mov rax, rbp\n.endif\n.if .Lbytes\nadd rsp, .Lbytes\n.endif\n"    \
            ".if %c[saves]\n" DIPC_RESTORE_MODES ".endif\n"                    \
            "pop rbp\nmov rsp, [rsp]\n")                                       \
            : "+r"(rdi_), "+r"(rsi_), "+r"(rdx_), "+r"(rcx_), "+r"(r8_),       \
              "+r"(r9_), "+x"(d0_), "+x"(d1_), "+x"(d2_), "+x"(d3_),           \
              "+x"(d4_), "+x"(d5_), "+x"(d6_), "+x"(d7_), "+r"(rax_),          \
              "+r"(rest_)                                                      \
            : [saves] "i"((policy) & DIPC_REGISTERS), [count] "i"(stacked),    \
              [bytes] "i"(((stacked) + 1) / 2 * 16),                           \
              [narrows] "i"(DIPC_NARROWS(policy) ? 1 : 0),                     \
              [hides] "i"(DIPC_HIDES(policy) ? 1 : 0)                          \
            : __VA_ARGS__);                                                    \
        (passed).words[0] = rax_;                                              \
        (passed).floats[0] = d0_;                                              \
    })

/* One capability opens all of a domain's pages above its first. */
#define DIPC_OWN_CAPABILITY(first)                                  \
    "lea " first "(%rip), %r11\n"                                   \
    "movabs $" XPC_STRING(XPC_BLOCK_BYTES) ", %r10\n"               \
    DIPC_INTEL(DIPC_ENGINE(XPC_OP_CAP_MAKE,                         \
                           DIPC_CAP_LIBRARY | CODOMS_RIGHT(CODOMS_WRITE)))

#define DIPC_ISA_CALLEE(target)                                                \
    ".set .Lbytes, .Lstacked / 2 * 16 + 8\n.if .Lhides\n" DIPC_INTEL(          \
    DIPC_SAVE_MODES                                                            \
    "mov eax, [rsp]\nand eax, 0xffc0\nxor eax, 0x1f80\n"                       \
    "movzx r10d, word ptr [rsp + 4]\nxor r10d, 0x37f\nor eax, r10d\njz 2f\n"   \
    "mov dword ptr [rsp + 8], 0x1f80\nmov dword ptr [rsp + 12], 0x37f\n"       \
    DIPC_LOAD_MODES("8") "2:\nemms\nsub rsp, .Lbytes\n"                        \
    DIPC_COPY("rsp + .Lbytes + 24"))                                           \
    "call " target "\n" DIPC_INTEL(                                            \
    "add rsp, .Lbytes\n" DIPC_RESTORE_MODES "mov rdx, rax\n"                   \
    DIPC_ENGINE(XPC_OP_CAP_CLEAR, (1 << DIPC_CAP_STACK) - 1)                   \
    ".if .Loutputs\nmov rax, rdx\n.else\nxor eax, eax\n.endif\n"               \
    ".if .Lfloats == 0\nxorps xmm0, xmm0\n.endif\n"                            \
    DIPC_ZERO("ecx, edx, esi, edi, r8d, r9d, r10d, r11d")                      \
    DIPC_ZERO_VECTORS("1, 2, 3, 4, 5, 6, 7, " DIPC_HIGH_VECTORS))              \
    "ret\n.else\njmp " target "\n.endif\n"
/* clang-format on */

#endif /* XPC_LIB_CODOMS_X86_STUBS_H */
