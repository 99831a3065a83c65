// A segment that goes by its descriptor has one holder at a time, and touching
// one of several makes it the active one.
// mode: fs
// servers: 0

#include "../linux.h"

NO_SERVER

static int files[2];
static char *pages[2];

static void
touch(void *address)
{
    ++*(volatile char *)address;
}

static void
work_on_both(void)
{
    CHECK_EQ(xpc_relay_share(pages[0]), XPC_EPERM);
    CHECK_EQ(xpc_relay_give(files[0]), XPC_EPERM);
    for (int i = 0; i < 2; ++i)
        CHECK_EQ(xpc_relay_take(files[i]), pages[i]);
    for (int turn = 0; turn < 4; ++turn) {
        touch(pages[turn % 2] + PAGE);
        CHECK_EQ(xpc_relay_base(), pages[turn % 2]);
    }
    for (int i = 0; i < 2; ++i)
        CHECK_EQ(xpc_relay_give(files[i]), XPC_OK);
}

static void
client(void)
{
    struct xpc_fault fault;
    char *const unshared = segment(PAGE, XPC_SLOT_ANY);
    for (int i = 0; i < 2; ++i) {
        pages[i] = segment(2 * PAGE, XPC_SLOT_ACTIVE);
        files[i] = xpc_relay_share(pages[i]);
        CHECK_EQ(xpc_relay_take(files[i]), XPC_EBUSY);
    }
    touch(pages[0] + PAGE);
    CHECK(xpc_try(touch, unshared, &fault));
    CHECK_EQ(xpc_relay_take(STDOUT_FILENO), XPC_ENOENT);

    for (int i = 0; i < 2; ++i)
        CHECK_EQ(xpc_relay_give(files[i]), XPC_OK);
    CHECK(xpc_try(touch, pages[0], &fault) &&
          xpc_try(touch, pages[1], &fault));
    CHECK_EQ(end_of(start_child(work_on_both)), 0);
    for (int i = 0; i < 2; ++i)
        CHECK_EQ(xpc_relay_take(files[i]), pages[i]);
    CHECK(pages[0][PAGE] == 3 && pages[1][PAGE] == 2);
    CHECK_EQ(xpc_free_relay_mem(pages[0]), XPC_OK);
    CHECK_EQ(xpc_relay_take(files[0]), XPC_ENOENT);
}
