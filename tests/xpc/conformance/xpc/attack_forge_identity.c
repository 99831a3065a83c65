// Whatever the caller leaves in the identity register is overwritten.

#include "../case.h"

void tell_caller(void);
long call_as(long id, long forged);
// clang-format off
__asm__(".text\ntell_caller:\n"
        ASM("mov x0, x16\n", "mov %r10, %rax\n",
            "mv a0, t5\n") XPC_ASM(XPC_OP_XRET)
        "call_as:\n"
        ASM("mov x3, x0\nmov x16, x1\n", "mov %rdi, %rcx\nmov %rsi, %r10\n",
            "mv a3, a0\nmv t5, a1\n")
        XPC_ASM(XPC_OP_XCALL) "ret\n");
// clang-format on

static void
server(int number)
{
    xpc_publish("who", xpc_register_bare(tell_caller, 0, 0));
}

static void
client(void)
{
    const int id = acquire("who");
    CHECK_EQ(call_as(id, xpc_main_thread(1)), xpc_self());
    CHECK_FAULT(XPC_FAULT_PRIVILEGE, XPC_OP_WRITE + XPC_REG_CAP,
                xpc_main_thread(1), 0);
}
