/* Instructions at known addresses, for checking a fault's cause and PC. */

#ifndef XPC_TESTS_PROBES_H
#define XPC_TESTS_PROBES_H

#include "isa.h"

/*
 * Each probe is a function of (operand, aux, third) whose own instruction
 * lies PROBE_OFFSET bytes in. There is one for each opcode, and then four
 * more.
 */
#define PROBE_BYTES 24
#define LOAD XPC_OPCODES
#define STORE (XPC_OPCODES + 1)
#define LOAD_WORD (XPC_OPCODES + 2)
#define JUMP (XPC_OPCODES + 3)

// clang-format off
#define PROBE(text)                                                   \
    "1:\n"                                                            \
    ASM("mov x3, x0\nmov x17, x1\nmov x16, x2\n",                     \
        "mov %rdi, %rcx\nmov %rsi, %r11\nmov %rdx, %r10\n", \
        "mv a3, a0\nmv t6, a1\nmv t5, a2\n")           \
    text "ret\n.org 1b + " XPC_STRING(PROBE_BYTES) ", " ASM("0", "0x90", \
        "0") "\n"

extern const char probes[];
__asm__(".text\n.balign 16\nprobes:\n.set op, 0\n.rept 128\n"
        PROBE(XPC_ASM(op))
        ".set op, op + 1\n.endr\n"
        PROBE(ASM("ldrb w0, [x3]\n", "movzbl (%rcx), %eax\n",
            "lbu a0, (a3)\n"))
        PROBE(ASM("strb w17, [x3]\n", "mov %r11b, (%rcx)\n", "sb t6, (a3)\n"))
        PROBE(ASM("ldr x0, [x3]\n", "mov (%rcx), %rax\n", "ld a0, (a3)\n"))
        PROBE(ASM("br x3\n", "jmp *%rcx\n", "jr a3\n")));
// clang-format on

struct attempt
{
    const char *code;
    long operand, aux, third, result;
    struct xpc_fault fault;
};

static inline void
run_attempt(void *data)
{
    struct attempt *const a = data;
    a->result =
        ((long (*)(long, long, long))a->code)(a->operand, a->aux, a->third);
}

/* `fault.cause` is 0 if there was none. */
static inline struct attempt
attempt(const void *code, long operand, long aux)
{
    struct attempt a = {code, operand, aux};
    xpc_try(run_attempt, &a, &a.fault);
    return a;
}

static inline const char *
probe(unsigned number)
{
    return probes + (size_t)number * PROBE_BYTES;
}

/* The probe must fault at its own instruction, and change no register. */
#define CHECK_FAULT(wanted, number, operand, aux)            \
    do {                                                     \
        uint64_t before_[XPC_REGS];                          \
        for (unsigned r_ = 0; r_ < XPC_REGS; ++r_)           \
            before_[r_] = xpc_inspect(r_);                   \
        const struct attempt a_ =                            \
            attempt(probe(number), (long)(operand), aux);    \
        CHECK_EQ(a_.fault.cause, wanted);                    \
        CHECK_EQ(a_.fault.pc, probe(number) + PROBE_OFFSET); \
        CHECK_EQ(a_.fault.process, this_process());          \
        for (unsigned r_ = 0; r_ < XPC_REGS; ++r_)           \
            CHECK_EQ(xpc_inspect(r_), before_[r_]);          \
    } while (0)

#define CHECK_NO_ACCESS(address)                          \
    do {                                                  \
        CHECK_FAULT(XPC_FAULT_LOAD, LOAD, address, 0);    \
        CHECK_FAULT(XPC_FAULT_STORE, STORE, address, 99); \
    } while (0)

#endif /* XPC_TESTS_PROBES_H */
