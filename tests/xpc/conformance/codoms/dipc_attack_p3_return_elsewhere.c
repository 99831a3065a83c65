// P3: a callee goes back to where it was called from, with the caller's stack
// pointer, or not at all.
// servers: 3

#include "domains.h"

ENTRY(jump_to)
{
    return ((long (*)(void))a0)();
}

/* It returns with a stack pointer of its own choosing. */
long move_stack(void);
__asm__(".text\nmove_stack:\n" ASM(
    "mov x0, #5\nsub sp, sp, #256\nret\n",
    "mov $5, %eax\npop %rcx\nsub $256, %rsp\njmp *%rcx\n",
    "li a0, 5\naddi sp, sp, -256\nret\n"));

/* It asks a proxy of its own to return into its caller, as if that had made
 * the call. */
long borrow(long target, dipc_function *proxy);
__asm__(".text\nborrow:\n" ASM(
    "mov x30, x0\nbr x1\n",
    "push %rax\npush %rax\npush %rdi\npush %rdi\njmp *%rsi\n",
    "mv ra, a0\njr a1\n"));

static dipc_function *own_proxy;

ENTRY(return_through_proxy)
{
    return borrow(a0, own_proxy);
}

ENTRY(nothing)
{
    return 0;
}

static long
never(void)
{
    abort();
}

static void
server(int number)
{
    if (number == 1) {
        OFFER(move_stack);
        OFFER(nothing);
    } else if (number == 2) {
        OFFER(jump_to);
    } else {
        own_proxy = import("nothing", DIPC_LOW);
        OFFER(return_through_proxy);
    }
}

static void
client(void)
{
    volatile long local = 9;
    CHECK_EQ(invoke(import("move_stack", DIPC_LOW), 0), 5);
    CHECK_EQ(local, 9);
    CHECK_CRASH(XPC_FAULT_DOMAIN_JUMP, import("jump_to", DIPC_LOW), never);
    CHECK_CRASH(XPC_FAULT_PROXY, import("return_through_proxy", DIPC_LOW),
                never);
}
