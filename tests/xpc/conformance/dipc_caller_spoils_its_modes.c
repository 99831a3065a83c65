// An exception that the caller has unmasked costs only the call. A callee runs
// forwards, with a thread pointer and a signal mask of its own.
// mode: se

#include "domains.h"
#include "modes.h"

#include <signal.h>

static _Thread_local long own = 6;

ENTRY(look)
{
    if (a0)
        xpc_refuse();
    return divide_by_zero();
}

ENTRY(state)
{
    sigset_t blocked;
    sigprocmask(SIG_SETMASK, NULL, &blocked);
    return own + sigismember(&blocked, SIGSEGV) + runs_backwards();
}

/* Calls with the thread pointer at 1, and on x86 backwards. */
long spoil(dipc_function *proxy);
// clang-format off
__asm__(".text\nspoil:\n" ASM(
    "mrs x9, tpidr_el0\nstp x9, x30, [sp, #-16]!\nmov x9, #1\nmsr tpidr_el0, x9\n"
    "blr x0\nldp x9, x30, [sp], #16\nmsr tpidr_el0, x9\nret\n",
    XPC_ASM(XPC_OP_TP_READ) "push %rcx\nmov $1, %ecx\n" XPC_ASM(XPC_OP_TP_WRITE)
    "std\ncall *%rdi\npop %rcx\n" XPC_ASM(XPC_OP_TP_WRITE) "ret\n"));
// clang-format on

static void
server(int number)
{
    OFFER(look);
    OFFER(state);
}

static void
client(void)
{
    for (int high = 0; high < 2; ++high) {
        dipc_function *const proxy =
            import("look", high ? DIPC_HIGH : DIPC_LOW);
        CHECK_EQ(dipc_invoke(proxy, 1, 0, 0).status, XPC_EFAULT);
        for (int x87 = 0; x87 < ASM(0, 2); ++x87) {
            set_modes(x87 ? TRAPPING_X87 : TRAPPING_SSE);
            CHECK_EQ(dipc_invoke(proxy, 0, 0, 0).status, XPC_EFAULT);
        }
        set_modes(USUAL_MODES);
        CHECK_EQ(invoke(proxy, 0), 1);
    }

    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    CHECK_EQ(spoil(import("state", DIPC_LOW)), 6);
}
