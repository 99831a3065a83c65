// Threads on several cores share a proxy. Each reply is right until the
// server is killed, and then an error.
// cores: many

#include "domains.h"

static dipc_function *proxy;
static atomic_long answered;

ENTRY(twice)
{
    volatile long local = a0;
    return local + a0;
}

static void *
keep_calling(void *unused)
{
    for (long n = 1;; ++n, ++answered) {
        const struct xpc_reply reply = dipc_invoke(proxy, n, 0, 0);
        CHECK_EQ(reply.value, reply.status == XPC_EDEAD ? 0 : 2 * n);
        if (reply.status)
            return NULL;
    }
}

static void
server(int number)
{
    OFFER(twice);
}

static void
client(void)
{
    proxy = import("twice", DIPC_HIGH);
    const pthread_t thread = spawn(keep_calling);
    for (long n = -1; answered < 20; --n) {
        CHECK_EQ(invoke(proxy, n), 2 * n);
        xpc_yield();
    }
    CHECK_EQ(xpc_kill(1), XPC_OK);
    join(thread);
}
