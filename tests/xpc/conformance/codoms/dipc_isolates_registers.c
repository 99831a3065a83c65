// Register integrity and confidentiality, each with the property and without.

#include "domains.h"

/* Returns what it finds in a preserved, a scratch and a vector register, and
 * leaves 1 in each. */
long meddle(void);
/* Calls with 16, 32 and 64 in those. Returns the result, and above it their
 * sum afterwards. */
long observe(dipc_function *proxy);

// clang-format off
__asm__(".text\n" ASM(
    "meddle: fmov x0, d20\nadd x0, x0, x19\nadd x0, x0, x14\n"
    "mov x19, #1\nmov x14, #1\nfmov d20, x14\nret\n"
    "observe: stp x19, x30, [sp, #-16]!\nmov x19, #64\nfmov d20, x19\n"
    "mov x19, #16\nmov x14, #32\nblr x0\n"
    "fmov x1, d20\nadd x1, x1, x19\nadd x1, x1, x14\nadd x0, x0, x1, lsl #8\n"
    "ldp x19, x30, [sp], #16\nret\n",
    "meddle: movq %xmm9, %rax\nadd %rbx, %rax\nadd %rdi, %rax\n"
    "mov $1, %ebx\nmov $1, %edi\nmovq %rdi, %xmm9\nret\n"
    "observe: push %rbx\nmov %rdi, %rax\nmov $64, %ebx\nmovq %rbx, %xmm9\n"
    "mov $16, %ebx\nmov $32, %edi\ncall *%rax\n"
    "movq %xmm9, %rcx\nadd %rbx, %rcx\nadd %rdi, %rcx\nshl $8, %rcx\n"
    "add %rcx, %rax\npop %rbx\nret\n",
    "meddle: fmv.x.d a0, ft4\nadd a0, a0, s1\nadd a0, a0, t3\n"
    "li s1, 1\nli t3, 1\nfmv.d.x ft4, t3\nret\n"
    "observe: addi sp, sp, -16\nsd s1, (sp)\nsd ra, 8(sp)\n"
    "li s1, 64\nfmv.d.x ft4, s1\nli s1, 16\nli t3, 32\njalr a0\n"
    "fmv.x.d a1, ft4\nadd a1, a1, s1\nadd a1, a1, t3\nslli a1, a1, 8\n"
    "add a0, a0, a1\nld s1, (sp)\nld ra, 8(sp)\naddi sp, sp, 16\nret\n"));
// clang-format on

static const struct dipc_signature bare = {.outputs = 1};

static long
seen_with(uint64_t policy)
{
    dipc_function *const proxy = import_as("meddle", bare, policy);
    invoke(import_as("nothing", bare, policy),
           0); /* the first call traps, which may spoil registers */
    return observe(proxy);
}

ENTRY(nothing)
{
    return 0;
}

ENTRY(capabilities)
{
    static char own;
    const long found = codoms_read(0).length + codoms_read(1).length;
    codoms_make(2, CODOMS_READ, &own, 1);
    return found;
}

static void
server(int number)
{
    offer_as("meddle", (void *)meddle, bare, DIPC_LOW);
    offer_as("nothing", (void *)nothing, bare, DIPC_LOW);
    OFFER(capabilities);
}

static void
client(void)
{
    static char buffer[8];
    CHECK_EQ(seen_with(DIPC_LOW), 112 | 3 << 8);
    CHECK_EQ(seen_with(DIPC_REGISTER_INTEGRITY), 112 | 18 << 8);
    CHECK_EQ(seen_with(DIPC_REGISTER_CONFIDENTIALITY), 16 << 8);

    for (int hidden = 0; hidden < 2; ++hidden) {
        dipc_function *const proxy = import(
            "capabilities", hidden ? DIPC_REGISTER_CONFIDENTIALITY : DIPC_LOW);
        codoms_make(0, CODOMS_READ, buffer, 1);
        codoms_make(1, CODOMS_READ, buffer, 2);
        CHECK_EQ(invoke(proxy, 0), hidden ? 1 : 3);
        CHECK_EQ(codoms_read(2).length, !hidden);
    }
}
