/* Calls that time out inside the C library leave their server able to serve.
 */

#include <stdio.h>
#include <stdlib.h>

#include <xpc/ipc.h>
#include <xpc/skybridge.h>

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

static long
direct_work(long rounds, long a1, long a2, long a3, long a4, void *buffer)
{
    return work(rounds, 0, 0, NULL);
}

static int direct;

/* Two entries or two connections, each with a stack of its own. */
static void *
publish(unsigned instance)
{
    const struct xpc_entry entry = {.function = work, .contexts = 1};
    file = fopen("/dev/null", "w");
    if (direct) {
        sky_publish("server", register_server(2, direct_work));
    } else {
        xpc_publish("first", xpc_register(&entry));
        xpc_publish("second", xpc_register(&entry));
    }
    xpc_serve();
}

IPC_SERVICE(server, publish, NULL);

static int
connect(const char *entry)
{
    return direct ? register_client_to_server(sky_lookup("server"), 0)
                  : xpc_acquire(entry);
}

static struct xpc_reply
call_within(uint64_t cycles, int id, long rounds)
{
    return direct ? direct_server_call_within(cycles, id, rounds, 0, 0, 0, 0)
                  : xpc_invoke_within(cycles, id, rounds, 0, 0);
}

int
main(void)
{
    direct = xpc_param_is("mechanism", "skybridge");
    ipc_start();
    const int ids[] = {connect("first"), connect("second")};
    for (int i = 0; i < 40; ++i) {
        if (call_within(3000 + 37 * i, ids[i % 2], -1).status !=
                XPC_ETIMEOUT ||
            call_within(100000000, ids[i / 2 % 2], 2).value != 2)
            xpc_fail("round %d went wrong", i);
    }
    return 0;
}
