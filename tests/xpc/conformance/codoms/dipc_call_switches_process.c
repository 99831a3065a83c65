// A callee has its own process's id, files, heap and thread-local storage,
// and a thread id of its own.

#include "domains.h"

#include <sys/syscall.h>

static _Thread_local long calls = 100;
static long own_pid;

ENTRY(inside)
{
    CHECK_EQ(this_process(), 1);
    CHECK_EQ(getpid(), own_pid);
    CHECK(syscall(SYS_gettid) != a0);
    CHECK_EQ(write(STDOUT_FILENO, "", 0), 0);
    volatile char *const block = malloc(1 << 20);
    CHECK(block);
    block[PAGE] = 1;
    free((void *)block);
    return ++calls;
}

static dipc_function *proxy;

static void *
call_once(void *unused)
{
    CHECK_EQ(invoke(proxy, syscall(SYS_gettid)), 101);
    return NULL;
}

static void
server(int number)
{
    own_pid = getpid();
    OFFER(inside);
}

static void
client(void)
{
    own_pid = getpid();
    proxy = import("inside", DIPC_LOW);
    close(STDOUT_FILENO);
    calls = 0;
    call_once(NULL);
    CHECK_EQ(invoke(import("inside", DIPC_HIGH), syscall(SYS_gettid)), 102);
    join(spawn(call_once));
    CHECK_EQ(calls, 0);
    CHECK_EQ(getpid(), own_pid);
    CHECK_EQ(write(STDOUT_FILENO, "", 0), -1);
}
