/* Calls that time out inside the C library leave their server able to serve.
 */

#include <stdio.h>
#include <stdlib.h>

#include <xpc/ipc.h>
#include <xpc/xpc.h>

static FILE *file;

static long
work(long rounds, long unused, long unused_too, void *state)
{
    for (long left = rounds; left; --left) {
        free(malloc(1000));
        flockfile(file);
        srandom(0);
        funlockfile(file);
    }
    return rounds;
}

/* Two entries, so that each has stacks of its own. */
static void *
publish(unsigned instance)
{
    const struct xpc_entry entry = {.function = work, .contexts = 1};
    file = fopen("/dev/null", "w");
    xpc_publish("first", xpc_register(&entry));
    xpc_publish("second", xpc_register(&entry));
    xpc_serve();
}

IPC_SERVICE(server, publish, NULL);

int
main(void)
{
    ipc_start();
    const int ids[] = {xpc_acquire("first"), xpc_acquire("second")};
    for (int i = 0; i < 40; ++i) {
        if (xpc_invoke_within(3000 + 37 * i, ids[i % 2], -1, 0, 0).status !=
                XPC_ETIMEOUT ||
            xpc_invoke(ids[i / 2 % 2], 2, 0, 0).value != 2)
            xpc_fail("round %d went wrong", i);
    }
    return 0;
}
