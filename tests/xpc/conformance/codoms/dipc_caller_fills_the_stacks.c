// With the control stack full, a server's own call fails. With the DCS or the
// stack that it was lent full, the call to it does. It lives.
// servers: 2

#include "domains.h"

static dipc_function *next, *own;

static long
outcome_of(dipc_function *proxy, long a0)
{
    const struct xpc_reply reply = dipc_invoke(proxy, a0, 0, 0);
    return reply.status ? reply.status : reply.value;
}

ENTRY(leaf)
{
    return 7;
}

ENTRY(middle)
{
    codoms_push(0);
    const long value = outcome_of(next, 0);
    codoms_pop(0);
    return value;
}

ENTRY(descend)
{
    return outcome_of(a0 ? own : next, a0 - 1);
}

/* Calls a proxy with another stack pointer. */
long call_from(char *stack_pointer, dipc_function *proxy);
// clang-format off
__asm__(".text\ncall_from:\n" ASM(
    "stp x19, x30, [sp, #-16]!\nmov x19, sp\nmov sp, x0\nblr x1\n"
    "mov sp, x19\nldp x19, x30, [sp], #16\nret\n",
    "push %rbx\nmov %rsp, %rbx\nmov %rdi, %rsp\ncall *%rsi\n"
    "mov %rbx, %rsp\npop %rbx\nret\n",
    "addi sp, sp, -16\nsd s1, (sp)\nsd ra, 8(sp)\nmv s1, sp\nmv sp, a0\njalr a1\n"
    "mv sp, s1\nld s1, (sp)\nld ra, 8(sp)\naddi sp, sp, 16\nret\n"));
// clang-format on

static void *
use_up_stack(void *low)
{
    dipc_function *const proxy = import("middle", DIPC_REGISTER_INTEGRITY);
    long left = 16;
    for (; call_from((char *)low + left, proxy) != 7; left += 16)
        CHECK_EQ(dipc_error(), XPC_EFAULT);
    CHECK(left > 16 && left < PAGE);
    return NULL;
}

static void
server(int number)
{
    if (number == 1)
        next = import("leaf", DIPC_HIGH);
    number == 1 ? OFFER(middle) : OFFER(leaf);
}

static void
client(void)
{
    OFFER(descend);
    own = import("descend", DIPC_LOW);
    for (int high = 2; high-- > 0;) {
        next = import("middle", high ? DIPC_HIGH : DIPC_LOW);
        CHECK_EQ(outcome_of(own, DIPC_CALL_DEPTH - 3), 7);
        CHECK_EQ(outcome_of(own, DIPC_CALL_DEPTH - 2), XPC_ENOSPACE);
        for (int i = 0; i < CODOMS_DCS_ENTRIES; ++i)
            codoms_push(0);
        CHECK_EQ(outcome_of(next, 0), high ? 7 : XPC_EFAULT);
        for (int i = 0; i < CODOMS_DCS_ENTRIES; ++i)
            codoms_pop(0);
    }

    pthread_t thread;
    pthread_attr_t attributes;
    char *const pages = own_pages(9 * PAGE);
    CHECK_EQ(mprotect(pages, PAGE, PROT_NONE), 0);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, pages + PAGE, 8 * PAGE);
    CHECK_EQ(pthread_create(&thread, &attributes, use_up_stack, pages + PAGE),
             0);
    join(thread);
    CHECK_EQ(outcome_of(next, 0), 7);
}
