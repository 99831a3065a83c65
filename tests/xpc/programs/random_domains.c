// Runs the programs of random_domains.py, and compares each outcome.

#include "../conformance/codoms/domains.h"

#define DOMAINS 4

struct step
{
    unsigned source, target, right, cause;
    uint64_t total;
};

static const struct step steps[] = {
#include "steps.h"
};

/* Each program's start, and its last instruction, or the target of its last
 * hop. */
extern const char *const places[][2];
/* The bounds of each domain's code. */
extern const char *const bounds[DOMAINS][2];

#define ENGINE(opcode) "8:\n" XPC_ASM(opcode)

/* A program is a function of (0, areas) that returns the sum of what it has
 * read. */
// clang-format off
__asm__(
#if defined(__aarch64__)
    ".macro operands first, third\nmov x3, #\\first\nmov x16, #\\third\n.endm\n"
    ".macro at area, start\nldr x17, [x1, #8 * \\area]\nmov x4, #\\start\nadd x17, x17, x4\n.endm\n"
    ".macro add_third\nadd x0, x0, x16\n.endm\n"
    ".macro do_load area, start\nat \\area, \\start\n8: ldr x16, [x17]\nadd_third\n.endm\n"
    ".macro do_store area, start, value\nat \\area, \\start\nmov w4, #\\value\n8: strb w4, [x17]\n.endm\n"
    ".macro enter\n.endm\n.macro go to\nb \\to\n.endm\n"
#elif defined(__x86_64__)
    ".macro operands first, third\nmov $\\first, %ecx\nmov $\\third, %r10d\n.endm\n"
    ".macro at area, start\nmov (8 * \\area)(%rsi), %r11\nadd $\\start, %r11\n.endm\n"
    ".macro add_third\nadd %r10, %rax\n.endm\n"
    ".macro do_load area, start\nat \\area, \\start\n8: add (%r11), %rax\n.endm\n"
    ".macro do_store area, start, value\nat \\area, \\start\n8: movb $\\value, (%r11)\n.endm\n"
    ".macro enter\nmov %rdi, %rax\n.endm\n.macro go to\njmp \\to\n.endm\n"
#elif defined(__riscv)
    ".macro operands first, third\nli a3, \\first\nli t5, \\third\n.endm\n"
    ".macro at area, start\nld t6, (8 * \\area)(a1)\nli a4, \\start\nadd t6, t6, a4\n.endm\n"
    ".macro add_third\nadd a0, a0, t5\n.endm\n"
    ".macro do_load area, start\nat \\area, \\start\n8: ld t5, (t6)\nadd_third\n.endm\n"
    ".macro do_store area, start, value\nat \\area, \\start\nli a4, \\value\n8: sb a4, (t6)\n.endm\n"
    ".macro enter\n.endm\n.macro go to\nj \\to\n.endm\n"
#else
#error "this file has no code for this ISA"
#endif
    ".macro do_make reg, right, counter, area, start, length\nat \\area, \\start\n"
    ".if \\counter < 0\noperands (\\reg | \\right << 6), \\length\n"
    ".else\noperands (\\reg | \\right << 6 | 0x100 | \\counter << 9), \\length\n.endif\n"
    ENGINE(XPC_OP_CAP_MAKE) ".endm\n"
    ".macro do_narrow reg, right, source, area, start, length\nat \\area, \\start\n"
    "operands (\\reg | \\source << 3 | \\right << 6), \\length\n" ENGINE(XPC_OP_CAP_NARROW) ".endm\n"
    ".macro do_clear reg\noperands (1 << \\reg), 0\n" ENGINE(XPC_OP_CAP_CLEAR) ".endm\n"
    ".macro do_read reg\noperands \\reg, 0\n" ENGINE(XPC_OP_CAP_READ) "add_third\n.endm\n"
    ".macro do_push reg\noperands \\reg, 0\n" ENGINE(XPC_OP_CAP_PUSH) ".endm\n"
    ".macro do_pop reg\noperands \\reg, 0\n" ENGINE(XPC_OP_CAP_POP) ".endm\n"
    ".macro do_revoke counter\noperands \\counter, 0\n" ENGINE(XPC_OP_CAP_REVOKE) ".endm\n"
    ".macro do_save reg, area, start\nat \\area, \\start\noperands \\reg, 0\n" ENGINE(XPC_OP_CAP_STORE) ".endm\n"
    ".macro do_restore reg, area, start\nat \\area, \\start\noperands \\reg, 0\n" ENGINE(XPC_OP_CAP_LOAD) ".endm\n"
    ".macro within domain\n.section code\\domain, \"ax\"\n.endm\n"
    ".macro do_hop domain, aligned\ngo 8f\nwithin \\domain\n"
    ".if \\aligned\n.balign 1024\n.else\n.balign 8\nnop\n.endif\n8:\n.endm\n"
    ".macro begin number, domain\nwithin \\domain\n7: enter\n.endm\n"
    ".macro finish number\nret\n.section table, \"aw\"\n.quad 7b, 8b\n.endm\n"

    ".section table, \"aw\"\n.balign 8\nplaces:\n"
    ".irp domain, 0, 1, 2, 3\nwithin \\domain\n.balign 4096\nfirst\\domain:\n.endr\n"
#include "code.h"
    ".irp domain, 0, 1, 2, 3\nwithin \\domain\n.balign 4096\nlast\\domain:\n.endr\n"
    ".data\n.balign 8\nbounds:\n"
    ".irp domain, 0, 1, 2, 3\n.quad first\\domain, last\\domain\n.endr\n.text\n");
// clang-format on

NO_SERVER

static void
client(void)
{
    dipc_handle domains[DOMAINS];
    const char *areas[1 + 2 * DOMAINS];
    /* Linux may put pages within the reach of a capability for code. */
    while ((uintptr_t)own_pages(PAGE) - (uintptr_t)bounds[0][0] < 2 << 20)
        ;
    char *const data = own_pages(PAGE * (2 * DOMAINS + 1));
    areas[0] = data;
    for (long d = 0; d < DOMAINS; ++d) {
        domains[d] = checked(dom_create());
        CHECK_EQ(mprotect(data + (2 * d + 1) * PAGE, PAGE, PROT_READ), 0);
        CHECK_EQ(dom_remap(domains[d], dom_default(), data + 2 * d * PAGE,
                           2 * PAGE),
                 XPC_OK);
        CHECK_EQ(dom_remap(domains[d], dom_default(), bounds[d][0],
                           bounds[d][1] - bounds[d][0]),
                 XPC_OK);
        areas[1 + d] = (char *)dom_mmap_storage(domains[d], PAGE);
        areas[1 + DOMAINS + d] = bounds[d][0];
        allow(dom_default(), domains[d], CODOMS_READ);
        allow(domains[d], dom_default(), CODOMS_READ);
    }
    for (size_t n = 0; n < sizeof(steps) / sizeof(steps[0]); ++n) {
        const struct step *const s = &steps[n];
        allow(domains[s->source], domains[s->target], s->right);
        const struct attempt a = attempt(places[n][0], 0, (long)areas);
        if (a.fault.cause != s->cause ||
            (s->cause ? a.fault.pc != (uintptr_t)places[n][1]
                      : (uint64_t)a.result != s->total))
            xpc_fail(
                "random_domains.c: program %zu ended with cause %d at %#lx", n,
                (int)a.fault.cause, (long)a.fault.pc);
    }
}
