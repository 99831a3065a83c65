// A child of fork has its parent's memory and nobody else's, and no dIPC until
// it runs a program. A handle goes there as a file descriptor.
// mode: fs

#include "domains.h"

#include "../linux.h"

#include <spawn.h>

#define PASSED 100

static long secret = 77, own = 5;
static char *theirs;

ENTRY(where)
{
    return a0 ? secret : (long)&secret;
}

static void
server(int number)
{
    if (number == 1) {
        OFFER(where);
        return;
    }
    /* It has come by exec. */
    struct dipc_entry entry = {NULL, usual, DIPC_HIGH};
    const dipc_handle entries = checked(dipc_from_file(PASSED));
    checked(grant_create(dom_default(), entry_request(entries, 1, &entry)));
    exit(invoke(entry.address, 1) == 77 ? 0 : 1);
}

static void
look_around(void)
{
    unsigned char resident;
    CHECK_EQ(own++, 5);
    CHECK(mincore(theirs - (long)theirs % PAGE, 1, &resident) < 0 &&
          errno == ENOMEM);
    CHECK_EQ(dipc_from_file(PASSED), XPC_ENODEV);
    CHECK(malloc(1 << 20));
}

static int
share_memory(void *unused)
{
    look_around();
    return 0;
}

static void
client(void)
{
    theirs = (char *)invoke(import("where", DIPC_LOW), 0);
    const int file = dipc_to_file(dipc_resolve("where"), DIPC_ANYONE);
    CHECK_EQ(dup2(file, PASSED), PASSED);
    CHECK_EQ(dipc_from_file(STDOUT_FILENO), XPC_EINVAL);
    CHECK_EQ(dipc_from_file(dipc_to_file(dom_default(), 1)), XPC_EPERM);

    CHECK_EQ(end_of(start_child(look_around)), 0);
    CHECK_EQ(end_of(clone(share_memory, own_pages(16 * PAGE) + 16 * PAGE,
                          CLONE_VM | SIGCHLD, NULL)),
             0);
    CHECK_EQ(own, 5);

    pid_t child;
    char *const nothing[] = {NULL};
    char *const arguments[] = {program_invocation_short_name, NULL};
    CHECK_EQ(posix_spawn(&child, arguments[0], NULL, NULL, arguments, nothing),
             0);
    CHECK_EQ(end_of(child), 0);

    CHECK_EQ(dipc_publish("/tmp/name", dom_default(), DIPC_ANYONE), XPC_OK);
    CHECK_EQ(dipc_publish("/tmp/name", dom_default(), DIPC_ANYONE),
             XPC_EEXIST);
    checked(dipc_resolve("/tmp/name"));
    CHECK_EQ(unlink("/tmp/name"), 0);
}
