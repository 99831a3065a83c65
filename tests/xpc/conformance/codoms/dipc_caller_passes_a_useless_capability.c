// One that is absent, short, read-only, revoked or for unmapped pages fails
// the call, and the server lives.

#include "domains.h"

ENTRY(store)
{
    return ((volatile char *)a0)[15] = 1;
}

ENTRY(hand_over)
{
    codoms_make(1, CODOMS_WRITE, (char *)a0 + 8, 8);
    return 1;
}

static void
server(int number)
{
    OFFER(store);
    OFFER(hand_over);
}

static void
check_both(dipc_function *const *proxies, char *page, unsigned right,
           size_t size, long status)
{
    for (int i = 0; i < 2; ++i) {
        size ? codoms_make(0, right, page, size) : codoms_clear(1);
        CHECK_EQ(dipc_invoke(proxies[i], (long)page, 0, 0).status, status);
    }
}

static void
client(void)
{
    for (int high = 0; high < 2; ++high) {
        const uint64_t policy = high ? DIPC_HIGH : DIPC_LOW;
        dipc_function *const proxies[] = {import("store", policy),
                                          import("hand_over", policy)};
        char *const page = own_pages(PAGE);
        check_both(proxies, page, CODOMS_WRITE, 0, XPC_EFAULT);
        check_both(proxies, page, CODOMS_WRITE, 15, XPC_EFAULT);
        check_both(proxies, page, CODOMS_READ, 16, XPC_EFAULT);
        check_both(proxies, page, CODOMS_WRITE, 16, XPC_OK);

        codoms_clear(1 << 1);
        codoms_make_shareable(0, CODOMS_WRITE, page, 16, 1);
        codoms_revoke(1);
        CHECK_EQ(dipc_invoke(proxies[0], (long)page, 0, 0).status, XPC_EFAULT);

        codoms_make(0, CODOMS_WRITE, page, 16);
        munmap(page, PAGE);
        CHECK_EQ(dipc_invoke(proxies[0], (long)page, 0, 0).status, XPC_EFAULT);
    }
}
