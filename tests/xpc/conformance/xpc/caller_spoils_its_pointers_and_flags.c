// A callee needs neither its caller's stack pointer nor its thread pointer,
// and runs forwards. On x86, single steps cost at most the call.

#include "../modes.h"

static _Thread_local long own;

/* A bare xcall with both pointers at 1, and on x86 these flags set. */
struct xpc_reply spoil(long flags, long id);
// clang-format off
__asm__(".text\nspoil:\n" ASM(
    "stp x29, x30, [sp, #-32]!\nmrs x9, tpidr_el0\nstr x9, [sp, #16]\n"
    "mov x29, sp\nmov x3, x1\nmov x9, #1\nmov sp, x9\nmsr tpidr_el0, x9\n"
    XPC_ASM(XPC_OP_XCALL)
    "mov sp, x29\nldr x9, [sp, #16]\nmsr tpidr_el0, x9\n"
    "ldp x29, x30, [sp], #32\nret\n",
    "push %rbx\n" XPC_ASM(XPC_OP_TP_READ) "push %rcx\n"
    "mov $1, %ecx\n" XPC_ASM(XPC_OP_TP_WRITE)
    "mov %rsp, %rbx\npushf\nor %rdi, (%rsp)\npopf\nmov $1, %esp\nmov %rsi, %rcx\n"
    XPC_ASM(XPC_OP_XCALL)
    "mov %rbx, %rsp\npop %rcx\n" XPC_ASM(XPC_OP_TP_WRITE) "pop %rbx\nret\n",
    "addi sp, sp, -32\nsd s0, (sp)\nsd ra, 8(sp)\nsd tp, 16(sp)\n"
    "mv s0, sp\nmv a3, a1\nli sp, 1\nli tp, 1\n" XPC_ASM(XPC_OP_XCALL)
    "mv sp, s0\nld s0, (sp)\nld ra, 8(sp)\nld tp, 16(sp)\n"
    "addi sp, sp, 32\nret\n"));

/* The trap comes after the xcall. gem5 has no such trap. */
struct xpc_reply step(long id);
__asm__(".text\nstep:\n" ASM(
    "mov x1, #0\nret\n",
    ".irp r,rbx,rbp,r12,r13,r14,r15\npush %\\r\n.endr\n"
    "mov %rdi, %rcx\npushf\npushf\norl $0x100, (%rsp)\npopf\n"
    XPC_ASM(XPC_OP_XCALL) "popf\n"
    ".irp r,r15,r14,r13,r12,rbp,rbx\npop %\\r\n.endr\nret\n",
    "li a1, 0\nret\n"));
// clang-format on

HANDLER(look)
{
    return own + runs_backwards();
}

static void
server(int number)
{
    own = 6;
    serve("look", look);
}

static void
client(void)
{
    const long direction = 0x400;
    const int id = acquire("look");
    CHECK_EQ(spoil(direction, id).value, 6);
    const long status = step(id).status;
    CHECK(status == XPC_OK || status == XPC_EFAULT);
    CHECK_EQ(call(id, 0), 6);
}
