// A store just before a switch must not reach a load of the same address
// just after it, in either direction.

#include "../case.h"

static volatile long word;

void swap_word(void);
long store_call_load(long id, volatile long *address, long value);
// clang-format off
__asm__(".text\nswap_word:\n"
        ASM("ldr x0, [x1]\nstr x0, [x1]\n",
            "mov (%rsi), %rax\nmov %rax, (%rsi)\n",
            "ld a0, (a1)\nsd a0, (a1)\n")
        XPC_ASM(XPC_OP_XRET)
        "store_call_load:\n"
        ASM("mov x3, x0\nstr x2, [x1]\n", "mov %rdi, %rcx\nmov %rdx, (%rsi)\n",
            "mv a3, a0\nsd a2, (a1)\n")
        XPC_ASM(XPC_OP_XCALL)
        ASM("ldr x2, [x1]\nadd x0, x0, x2\n", "add (%rsi), %rax\n",
            "ld a2, (a1)\nadd a0, a0, a2\n")
        "ret\n");
// clang-format on

static void
server(int number)
{
    word = 1000;
    xpc_publish("swap", xpc_register_bare(swap_word, 0, 0));
}

static void
client(void)
{
    const int id = acquire("swap");
    for (long i = 0; i < 32; ++i)
        CHECK_EQ(store_call_load(id, &word, i), 1000 + i);
}
