// A page leaves its domain when it is unmapped, a thread that was already
// running is bound too, and a handler that returns does not open the way. All
// this is in a child of fork, which is outside the global address space.
// mode: fs
// servers: 0

#include "domains.h"

#include "../linux.h"

NO_SERVER

static struct domain target;
static int gate[2], refusals;

static void *
look_later(void *unused)
{
    char byte;
    CHECK_EQ(read(gate[0], &byte, 1), 1);
    EXPECT_LOAD(XPC_FAULT_DOMAIN_LOAD, here, target.data);
    return NULL;
}

static void
relent(int number, siginfo_t *info, void *context)
{
    CHECK_EQ(info->si_errno, XPC_FAULT_DOMAIN_JUMP);
    CHECK_EQ(info->si_addr, target.code);
    if (++refusals == 3)
        allow(dom_default(), target.handle, CODOMS_CALL);
}

static void
make_domains(void)
{
    CHECK_EQ(pipe(gate), 0);
    const pthread_t early = spawn(look_later);
    xpc_yield();
    target = new_domain();
    CHECK_EQ(write(gate[1], "", 1), 1);
    join(early);

    catch_signal(SIGSEGV, relent);
    ((void (*)(void))target.code)();
    CHECK_EQ(refusals, 3);

    CHECK(mremap(target.data, PAGE, 2 * PAGE, MREMAP_MAYMOVE) == MAP_FAILED);
    CHECK_EQ(*map_page_at((uintptr_t)target.data), 0);
    CHECK_EQ(xpc_register_bare(make_domains, 0, 0), XPC_EBUSY);
    CHECK_EQ(dipc_resolve("another process"), XPC_ENODEV);
}

static void
client(void)
{
    const long objects = driver_count("objects");
    const long pages = driver_count("pages");
    CHECK_EQ(end_of(start_child(make_domains)), 0);
    CHECK(driver_count("objects") == objects &&
          driver_count("pages") == pages);
}
