// A thread comes into a process a second time, and is cut short there. The
// outer call keeps its own locks, can take the inner one's, and gives them up
// as it returns or makes a tail call.
// servers: 2

#include "../locked.h"
#include "domains.h"

enum ending
{
    RETURN,
    TAKE_AGAIN,
    TAIL_CALL,
    ENDINGS
};

static dipc_function *store_proxy, *relay_proxy, *sum_proxy;
static pthread_mutex_t outers;
static long kind;
static int asked[2], looked[2];

ENTRY(store)
{
    return store_locked(a0, (char *)a1);
}

ENTRY(relay)
{
    return dipc_invoke(store_proxy, a0, (long)&kind, 0).status;
}

ENTRY(sum)
{
    return a0 + a1 + a2;
}

/* It waits from the start, as under Linux a callee can make no thread. */
static void *
find_outers_held(void *unused)
{
    for (char byte; read(asked[0], &byte, 1) == 1; write(looked[1], "", 1))
        CHECK_EQ(pthread_mutex_trylock(&outers), EBUSY);
    return NULL;
}

/* Returns 42. */
ENTRY(outer)
{
    pthread_mutex_lock(&outers);
    CHECK_EQ(invoke(relay_proxy, a0), XPC_EFAULT);
    char byte;
    CHECK(write(asked[1], "", 1) == 1 && read(looked[0], &byte, 1) == 1);
    pthread_mutex_unlock(&outers);
    if (a1 == TAKE_AGAIN)
        CHECK_EQ(store_locked(rival_of(a0), NULL), inherited(a0));
    if (a1 != TAIL_CALL)
        return 42;
    __attribute__((musttail)) return ((long (*)(long, long, long))sum_proxy)(
        2, 10, 30);
}

static void
server(int number)
{
    if (number == 1) {
        make_locks();
        CHECK(pipe(asked) == 0 && pipe(looked) == 0);
        spawn(find_outers_held);
        OFFER(store);
        relay_proxy = import("relay", DIPC_HIGH);
        sum_proxy = import("sum", DIPC_LOW);
        OFFER(outer);
    } else {
        store_proxy = import("store", DIPC_HIGH);
        OFFER(relay);
        OFFER(sum);
    }
}

static long stored;

static void *
store_well(void *unused)
{
    stored = invoke(store_proxy, rival_of(kind));
    return NULL;
}

ENTRY(refuse)
{
    take_lock(a0);
    return xpc_refuse();
}

static void
client(void)
{
    store_proxy = import("store", DIPC_HIGH);
    dipc_function *const proxies[] = {import("outer", DIPC_LOW),
                                      import("outer", DIPC_HIGH)};
    for (kind = 0; kind < KINDS; ++kind) {
        for (long ending = 0; ending < ENDINGS; ++ending) {
            CHECK_EQ(dipc_invoke(proxies[(kind + ending) % 2], kind, ending, 0)
                         .value,
                     42);
            join(spawn(store_well));
            CHECK_EQ(stored, ending == TAKE_AGAIN ? 1 : inherited(kind));
        }
    }

    /* In its own process, the thread is the outer call. */
    make_locks();
    OFFER(refuse);
    dipc_function *const refuser = import("refuse", DIPC_LOW);
    for (kind = 0; kind < STREAM; ++kind) {
        CHECK_EQ(dipc_invoke(refuser, kind, 0, 0).status, XPC_EFAULT);
        CHECK_EQ(store_locked(rival_of(kind), NULL), inherited(kind));
    }
}
