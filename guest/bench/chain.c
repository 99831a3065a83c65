/* Each server touches the message, and hands it to the next. */

#include <stdlib.h>

#include "bench.h"

struct link
{
    void *echo_state;
    struct ipc_port *next;
};

static void *
link_setup(unsigned instance)
{
    struct link *const link = calloc(1, sizeof(*link));
    if (!link)
        xpc_fail("no memory");
    link->echo_state = echo_setup(instance);
    if (instance + 1 < ipc_instances())
        link->next = ipc_connect("link", instance + 1);
    return link;
}

static long
hand_on(void *state, long number, void *message, size_t length)
{
    const struct link *const link = state;
    const long reply = echo(link->echo_state, number, message, length);
    return link->next ? ipc_call(link->next, reply, message, length) : reply;
}

IPC_SERVICE(link, link_setup, hand_on);

int
main(void)
{
    ipc_start();
    struct ipc_port *const port = ipc_connect("link", 0);
    struct exchange x = new_exchange();
    const long depth = ipc_instances();
    XPC_MEASURE("chain", xpc_param("iterations", 200),
                round_trip(port, &x, depth));
    return 0;
}
