// Neither a handler, nor the return from one, nor its frame can lie in another
// process.
// mode: fs

#include "domains.h"

#include "../linux.h"

#include <ucontext.h>

static _Alignas(16) char untouched[4 * PAGE];
static long target;

ENTRY(where)
{
    for (size_t at = 0; at < sizeof(untouched); at += sizeof(long))
        CHECK_EQ(*(long *)&untouched[at], 0);
    return a0 ? (long)untouched : (long)abort;
}

static void
server(int number)
{
    OFFER(where);
}

static void
return_there(int number, siginfo_t *info, void *context)
{
    mcontext_t *const saved = &((ucontext_t *)context)->uc_mcontext;
    ASM(saved->pc, saved->gregs[REG_RIP], saved->__gregs[REG_PC]) = target;
}

static void
signal_self(void *number)
{
    kill(getpid(), (int)(long)number);
}

static void
check_refused(long number, long cause)
{
    struct xpc_fault fault;
    CHECK_EQ(xpc_try(signal_self, (void *)number, &fault), cause);
}

static void
client(void)
{
    dipc_function *const proxy = import("where", DIPC_LOW);
    target = invoke(proxy, 0);
    catch_signal(SIGUSR1, (void *)target);
    check_refused(SIGUSR1, XPC_FAULT_DOMAIN_JUMP);
    catch_signal(SIGUSR2, return_there);
    check_refused(SIGUSR2, XPC_FAULT_DOMAIN_JUMP);
    target = (long)proxy + 64;
    catch_signal(SIGHUP, return_there);
    check_refused(SIGHUP, XPC_FAULT_DOMAIN_JUMP);

    const stack_t theirs = {(void *)invoke(proxy, 1), 0, sizeof(untouched)};
    const struct sigaction there = {.sa_handler = exit,
                                    .sa_flags = SA_ONSTACK};
    CHECK(sigaltstack(&theirs, NULL) == 0 &&
          sigaction(SIGINT, &there, 0) == 0);
    struct xpc_fault fault;
    CHECK(xpc_try(signal_self, (void *)SIGINT, &fault) != 0);
    invoke(proxy, 0);
}
