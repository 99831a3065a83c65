/* "call" ends as the handler starts. "return" begins as it ends. */

#include "bench.h"

static long
marked_echo(void *whole, long number, void *message, size_t length)
{
    XPC_PHASE("");
    const long reply = echo(whole, number, message, length);
    XPC_PHASE("return");
    return reply;
}

IPC_SERVICE(echo, echo_setup, marked_echo);

static inline void
marked_round_trip(struct ipc_port *port, struct exchange *x)
{
    prepare(x);
    XPC_PHASE("call");
    const long reply = ipc_call(port, x->number, x->message, x->length);
    XPC_PHASE("");
    verify(x, reply, 1);
}

int
main(void)
{
    ipc_start();
    struct ipc_port *const port = ipc_connect("echo", 0);
    struct exchange x = new_exchange();
    XPC_MEASURE(NULL, xpc_param("iterations", 1000),
                marked_round_trip(port, &x));
    return 0;
}
