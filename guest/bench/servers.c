/* One call an iteration, to each of many servers in turn. */

#include <stdlib.h>

#include "bench.h"

IPC_SERVICE(echo, echo_setup, echo);

static inline unsigned
call_next(struct ipc_port **ports, unsigned count, unsigned turn,
          struct exchange *x)
{
    round_trip(ports[turn], x, 1);
    return turn + 1 < count ? turn + 1 : 0;
}

int
main(void)
{
    ipc_start();
    const unsigned count = ipc_instances();
    struct ipc_port **const ports =
        (struct ipc_port **)calloc(count, sizeof(*ports));
    if (!ports)
        xpc_fail("no memory");
    struct exchange x = new_exchange();
    for (unsigned i = 0; i < count; ++i) {
        ports[i] = ipc_connect("echo", i);
        round_trip(ports[i], &x, 1);
    }
    for (unsigned i = 0; i < count; ++i)
        round_trip(ports[i], &x, 1);

    unsigned turn = 0;
    XPC_MEASURE("servers", xpc_param("iterations", 1000),
                turn = call_next(ports, count, turn, &x));
    free((void *)ports);
    return 0;
}
