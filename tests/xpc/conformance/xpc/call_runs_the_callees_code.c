// Both processes have code in the same line, and the entry follows the xcall.
// A fetch buffer that survives the switch would run the caller's bytes.

#include "../case.h"

#define ADDRESS 0x20000000
#define PRELUDE                                                         \
    ASM("mov x3, x0\nmov x0, #0\n", "mov %rdi, %rcx\nxor %eax, %eax\n", \
        "mv a3, a0\nli a0, 0\n")
#define ADD(n)                                               \
    ASM("add x0, x0, #" #n "\n", "lea " #n "(%rax), %rax\n", \
        "addi a0, a0, " #n "\n")

extern const char caller[], callee[], callee_entry[];
__asm__(".text\ncaller:\n" PRELUDE XPC_ASM(XPC_OP_XCALL) ADD(1) "ret\n");
__asm__(".text\ncallee:\n" PRELUDE ".long 0\ncallee_entry:\n" ADD(100)
            XPC_ASM(XPC_OP_XRET) ".space 32\n");

static void
server(int number)
{
    char *const code = memcpy(map_page_at(ADDRESS), callee, 32);
    xpc_publish("add",
                xpc_register_bare(
                    (void (*)(void))(code + (callee_entry - callee)), 0, 0));
}

static void
client(void)
{
    const void *const code = memcpy(map_page_at(ADDRESS), caller, 32);
    const int id = acquire("add");
    for (int i = 0; i < 8; ++i)
        CHECK_EQ(((long (*)(long))code)(id), 101);
}
