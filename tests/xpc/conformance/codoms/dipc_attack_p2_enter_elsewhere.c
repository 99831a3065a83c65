// P2: the only way in is the start of a proxy, on the thread's own stack.

#include "domains.h"

ENTRY(where)
{
    return (long)where;
}

static void
call_on_stack(void *proxy)
{
    static _Alignas(16) char elsewhere[256];
#if defined(__aarch64__)
    __asm__ volatile("mov sp, %0\nblr %1"
                     :
                     : "r"(elsewhere + 128), "r"(proxy)
                     : "memory");
#elif defined(__x86_64__)
    __asm__ volatile("mov %0, %%rsp\ncall *%1"
                     :
                     : "r"(elsewhere + 128), "r"(proxy)
                     : "memory");
#elif defined(__riscv)
    __asm__ volatile("mv sp, %0\njalr %1"
                     :
                     : "r"(elsewhere + 128), "r"(proxy)
                     : "memory");
#else
#error "this file has no code for this ISA"
#endif
    abort();
}

static void
server(int number)
{
    OFFER(where);
}

static void
client(void)
{
    struct xpc_fault fault;
    dipc_function *const proxy = import("where", DIPC_HIGH);
    const char *const code = (const char *)proxy;
    EXPECT_JUMP(XPC_FAULT_DOMAIN_JUMP, here, invoke(proxy, 0));
    EXPECT_JUMP(XPC_FAULT_DOMAIN_JUMP, here, code + 4);
    EXPECT_LOAD(XPC_FAULT_DOMAIN_LOAD, here, code);
    for (long at = CODOMS_ENTRY_ALIGNMENT; at < PAGE;
         at += CODOMS_ENTRY_ALIGNMENT)
        EXPECT_JUMP(XPC_FAULT_PROXY, here, code + at);
    CHECK_EQ(xpc_try(call_on_stack, (void *)proxy, &fault), XPC_FAULT_PROXY);

    /* An entry must be code of the domain that registers it. */
    const struct dipc_entry stolen = {(dipc_function *)invoke(proxy, 0),
                                      usual};
    CHECK_EQ(entry_register(dom_default(), 1, &stolen), XPC_EPERM);
}
