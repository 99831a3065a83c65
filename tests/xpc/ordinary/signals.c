// Handlers, masks, and signals that are ignored.

#include "expect.h"

static volatile int seen, sender, values;
static char stack[1 << 16];
static char *volatile where;

static void
note(int number, siginfo_t *info, void *context)
{
    char local;
    where = &local; // NOLINT(clang-analyzer-core.StackAddressEscape)
    seen = number;
    sender = info->si_pid;
    values = values * 10 + (number == SIGRTMIN ? info->si_value.sival_int : 0);
    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    TRUE(sigismember(&mask, number));
}

static void
leave(int number, siginfo_t *info, void *context)
{
    _exit(0);
}

int
main(void)
{
    OK(raise(SIGWINCH));
    OK(raise(SIGCHLD));
    TRUE(signal(SIGUSR2, SIG_IGN) == SIG_DFL);
    OK(raise(SIGUSR2));
    FAILS(kill(0x3fffff, SIGTERM), ESRCH);
    OK(kill(getpid(), 0));
    TRUE(signal(SIGKILL, SIG_IGN) == SIG_ERR);

    handle(SIGUSR1, note, 0);
    OK(kill(getpid(), SIGUSR1));
    EQUAL(seen, SIGUSR1);
    EQUAL(sender, getpid());

    sigset_t set = only(SIGUSR1), old, pending;
    OK(sigprocmask(SIG_BLOCK, &set, &old));
    seen = 0;
    OK(raise(SIGUSR1));
    OK(sigpending(&pending));
    TRUE(!seen && sigismember(&pending, SIGUSR1));
    FAILS(sigsuspend(&old), EINTR);
    EQUAL(seen, SIGUSR1);
    OK(sigprocmask(SIG_SETMASK, &old, &set));
    TRUE(sigismember(&set, SIGUSR1));

    // Real-time signals queue, in order.
    handle(SIGRTMIN, note, 0);
    set = only(SIGRTMIN);
    OK(sigprocmask(SIG_BLOCK, &set, NULL));
    for (int i = 1; i <= 3; ++i)
        OK(sigqueue(getpid(), SIGRTMIN, (union sigval){i}));
    OK(sigprocmask(SIG_UNBLOCK, &set, NULL));
    EQUAL(values, 123);

    OK(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof(stack)},
                   NULL));
    handle(SIGUSR1, note, SA_ONSTACK | SA_RESETHAND);
    OK(raise(SIGUSR1));
    TRUE(where > stack && where < stack + sizeof(stack));
    TRUE(signal(SIGUSR1, SIG_IGN) == SIG_DFL);

    handle(SIGABRT, leave, 0);
    abort();
}
