// On a machine with no engine, the driver declines and Linux goes on.

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <xpc/measure.h>
#include <xpc/xpc.h>

static sigjmp_buf refused;

static void
on_illegal(int signal, siginfo_t *info, void *context)
{
    siglongjmp(refused, info->si_errno ? 2 : 1);
}

static void
handle(void *unused)
{}

int
main(void)
{
    char status[256] = "";
    read(open("/proc/xpc", O_RDONLY), status, sizeof(status) - 1);
    if (!strstr(status, "engine 0\nobjects 0\npages 0\n"))
        xpc_fail("/proc/xpc says: %s", status);
    if (xpc_self() != XPC_ENODEV || xpc_acquire("any") != XPC_ENODEV ||
        xpc_register_entry(handle, 0, 1) != XPC_ENODEV ||
        xpc_alloc_relay_mem(1))
        xpc_fail("a kernel call did not decline");

    const struct sigaction action = {.sa_sigaction = on_illegal,
                                     .sa_flags = SA_SIGINFO};
    sigaction(SIGILL, &action, NULL);
    const int outcome = sigsetjmp(refused, 1);
    if (!outcome)
        xpc_call(1, NULL);
    if (outcome != 1)
        xpc_fail("xcall was not an ordinary illegal instruction");
    puts(xpc_strerror(xpc_self()));
    return 0;
}
