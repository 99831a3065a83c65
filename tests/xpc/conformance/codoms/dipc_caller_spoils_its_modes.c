// Register confidentiality gives a callee the default floating-point modes,
// and integrity gives the caller its own back. With neither, a trap costs the
// call. Any callee runs forwards, with a thread pointer and a signal mask of
// its own.

#include "../modes.h"
#include "domains.h"

#include <signal.h>

static _Thread_local long own = 6;

ENTRY(look)
{
    return look_at_modes(a0, a1, a2);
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
    "std\ncall *%rdi\npop %rcx\n" XPC_ASM(XPC_OP_TP_WRITE) "ret\n",
    "addi sp, sp, -16\nsd tp, (sp)\nsd ra, 8(sp)\nli tp, 1\njalr a0\n"
    "ld tp, (sp)\nld ra, 8(sp)\naddi sp, sp, 16\nret\n"));
// clang-format on

static void
server(int number)
{
    OFFER(look);
    OFFER(state);
}

static dipc_function *high;

static struct xpc_reply
call_look(long a0, long a1, long a2)
{
    return dipc_invoke(high, a0, a1, a2);
}

static void
client(void)
{
    high = import("look", DIPC_HIGH);
    check_that_modes_stay_apart(call_look);

    dipc_function *const low = import("look", DIPC_LOW);
    set_modes(ODD_MODES);
    CHECK_EQ(invoke(low, 0), ODD_MODES);
#if defined(__x86_64__)
    for (int x87 = 0; x87 < 2; ++x87) {
        set_modes(x87 ? TRAPPING_X87 : TRAPPING_SSE);
        CHECK_EQ(dipc_invoke(low, 0, 0, 0).status, XPC_EFAULT);
    }
#endif
    set_modes(USUAL_MODES);

    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    CHECK_EQ(spoil(import("state", DIPC_LOW)), 6);
}
