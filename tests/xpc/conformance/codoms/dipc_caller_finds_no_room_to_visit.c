// A server that cannot make one more thread fails the newcomer's call.

#include "domains.h"

static dipc_function *proxy;

ENTRY(nothing)
{
    return 1;
}

/* It takes all the addresses that a thread's stack could have, or frees some.
 */
ENTRY(hoard)
{
    static void *first;
    static size_t largest;
    if (first)
        return munmap(first, largest) + 1;
    for (size_t size = 1L << 30; size >= PAGE;) {
        void *const pages =
            mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (!first && pages != MAP_FAILED) {
            first = pages;
            largest = size;
        }
        size /= pages == MAP_FAILED ? 2 : 1;
    }
    return 1;
}

static void
server(int number)
{
    OFFER(nothing);
    OFFER(hoard);
}

static void *
visit(void *unused)
{
    CHECK_EQ(dipc_invoke(proxy, 0, 0, 0).status, XPC_ENOSPACE);
    return NULL;
}

static void *
visit_again(void *unused)
{
    return (void *)invoke(proxy, 0);
}

static void
client(void)
{
    dipc_function *const hoarder = import("hoard", DIPC_LOW);
    proxy = import("nothing", DIPC_LOW);
    invoke(hoarder, 0);
    join(spawn(visit));
    invoke(hoarder, 0);
    join(spawn(visit_again));
}
