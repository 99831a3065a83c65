// P1: another process shares our addresses, and gives us nothing unasked.

#include "domains.h"

#include <errno.h>

static char secret[2 * PAGE] = "secret";

ENTRY(where)
{
    return a0 ? secret[0] : (long)secret;
}

static void
server(int number)
{
    dipc_publish("for nobody else", dom_default(), number);
    dipc_publish("for the client", dom_copy(dom_default(), CODOMS_READ), 0);
    OFFER(where);
}

static void
client(void)
{
    dipc_function *const proxy = import("where", DIPC_LOW);
    char *const theirs = (char *)invoke(proxy, 0);
    char *const page = theirs + PAGE - (long)theirs % PAGE;
    CHECK(theirs != secret);
    EXPECT_LOAD(XPC_FAULT_DOMAIN_LOAD, here, theirs);
    EXPECT_STORE(XPC_FAULT_DOMAIN_STORE, here, theirs);
    EXPECT_MAKE(XPC_FAULT_CAPABILITY, here, FOR_READING, theirs, 1);

    /* Nor will the kernel do it for us. */
    CHECK_EQ(write(STDOUT_FILENO, theirs, 6), -1);
    CHECK_EQ(errno, EFAULT);
    if (!xpc_param_is("mode", "fs"))
        CHECK_EQ(dipc_resolve(theirs), XPC_EINVAL);
    CHECK_EQ(madvise(page, PAGE, MADV_DONTNEED), -1);
    CHECK_EQ(munmap(page, PAGE), -1);
    CHECK_EQ(mprotect(page, PAGE, PROT_NONE), -1);
    CHECK_EQ(mmap(page, PAGE, READ_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0),
             MAP_FAILED);
    CHECK_EQ(dom_remap(dom_default(), dom_default(), page, PAGE), XPC_EPERM);
    CHECK_EQ(dipc_resolve("for nobody else"), XPC_EPERM);
    CHECK_EQ(invoke(proxy, 1), 's');

    const dipc_handle given = checked(dipc_resolve("for the client"));
    CHECK_EQ(grant_create(given, dom_default()), XPC_EPERM);
    checked(grant_create(dom_default(), given));
    CHECK_EQ(write(STDOUT_FILENO, theirs, 1), 1);
    EXPECT_STORE(XPC_FAULT_DOMAIN_STORE, here, theirs);
}
