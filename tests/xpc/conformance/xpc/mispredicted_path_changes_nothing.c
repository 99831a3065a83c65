// A branch is trained into a run of XPC instructions, and then skips it
// late. The counters see only the rounds that really ran.
// counters: xcalls=32 xrets=32 swapsegs=32 mask_writes=32 prefetches=32

#include "../case.h"

#define ROUNDS 32

void nothing(void);
void guarded(long run, long id, long slot);
// clang-format off
__asm__(".text\nnothing:\n" XPC_ASM(XPC_OP_XRET)
        "guarded:\n"
        ASM("mov x9, #1\n.rept 8\nudiv x0, x0, x9\n.endr\ncbz x0, 1f\n",
            ".rept 24\nimul %rdi, %rdi\n.endr\ntest %rdi, %rdi\njz 1f\n",
            "li t0, 1\n.rept 8\ndivu a0, a0, t0\n.endr\nbeqz a0, 1f\n")
        ASM("mov x3, x2\n", "mov %rdx, %rcx\n",
            "mv a3, a2\n") XPC_ASM(XPC_OP_SWAPSEG)
        ASM("mov x17, #0\n", "xor %r11d, %r11d\n",
            "li t6, 0\n") XPC_ASM(XPC_OP_SEGMASK)
        ASM("neg x3, x1\n", "mov %rsi, %rcx\nneg %rcx\n",
            "neg a3, a1\n") XPC_ASM(XPC_OP_XCALL)
        ASM("mov x3, x1\n", "mov %rsi, %rcx\n",
            "mv a3, a1\n") XPC_ASM(XPC_OP_XCALL)
        "1: ret\n");
// clang-format on

static void
server(int number)
{
    xpc_publish("nothing", xpc_register_bare(nothing, 0, 0));
}

static void
client(void)
{
    const int id = acquire("nothing");
    const char *const first = segment(PAGE, XPC_SLOT_ACTIVE);
    segment(PAGE, 0);
    const char *const untouched = segment(PAGE, 1);
    const uint64_t link = xpc_inspect(XPC_REG_LINK);
    xpc_region_begin("rounds", 1);
    for (int round = 1; round <= ROUNDS; ++round) {
        guarded(1, id, 0);
        if (round % 8 == 0)
            guarded(0, round % 16 ? id : 1L << 40, round % 16 ? 1 : -1);
    }
    xpc_region_end();
    CHECK_EQ(xpc_relay_base(), first);
    CHECK_EQ(xpc_relay_slot(untouched), 1);
    CHECK_EQ(XPC_READ(XPC_REG_MASK_OFFSET), 0);
    CHECK_EQ(xpc_inspect(XPC_REG_LINK), link);
}
