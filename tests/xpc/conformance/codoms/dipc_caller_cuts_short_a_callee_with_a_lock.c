// The locks of a callee that faults on its caller's account pass on, to the
// same thread or to another.

#include "../locked.h"
#include "domains.h"

ENTRY(store)
{
    return store_locked(a0, (char *)a1);
}

static void
server(int number)
{
    make_locks();
    OFFER(store);
}

static dipc_function *proxy;
static long kind;
static struct xpc_reply reply;

static void *
store_well(void *unused)
{
    reply = dipc_invoke(proxy, kind, 0, 0);
    return NULL;
}

static struct xpc_reply
store_by(int way, long which, int faults)
{
    kind = which;
    if (!way)
        return dipc_invoke(proxy, kind, faults ? (long)&kind : 0, 0);
    join(spawn(store_well));
    return reply;
}

static void
client(void)
{
    for (int high = 0; high < 2; ++high) {
        proxy = import("store", high ? DIPC_HIGH : DIPC_LOW);
        check_that_locks_pass_on(store_by);
    }
}
