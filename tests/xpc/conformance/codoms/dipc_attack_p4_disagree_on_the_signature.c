// P4: there is no proxy unless both sides give the same signature.

#include "domains.h"

ENTRY(one)
{
    return 1;
}

static void
server(int number)
{
    OFFER(one);
}

static void
client(void)
{
    const dipc_handle entries = checked(dipc_resolve("one"));
    const struct dipc_signature others[] = {
        {2, 1, 0, 1}, {3, 2, 0, 1},    {3, 1, 1, 1},
        {3, 1, 0, 2}, {3, 1, 0, 1, 1}, {3, 1, 0, 1, 0, 8}};
    for (size_t i = 0; i < sizeof(others) / sizeof(others[0]); ++i) {
        struct dipc_entry wanted = {NULL, others[i]};
        CHECK_EQ(entry_request(entries, 1, &wanted), XPC_EPERM);
        CHECK_EQ(wanted.address, NULL);
    }
    struct dipc_entry wanted[] = {{NULL, usual}, {NULL, usual}};
    CHECK_EQ(entry_request(entries, 2, wanted), XPC_EINVAL);
    const dipc_handle proxies = checked(entry_request(entries, 1, wanted));
    EXPECT_JUMP(XPC_FAULT_DOMAIN_JUMP, here, wanted[0].address);
    CHECK_EQ(dom_copy(proxies, CODOMS_READ), XPC_EPERM);
    checked(grant_create(dom_default(), proxies));
    CHECK_EQ(grant_create(dom_create(), proxies), XPC_EBUSY);
    CHECK_EQ(invoke(wanted[0].address, 0), 1);
}
