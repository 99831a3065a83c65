// A client and its service, over whichever mechanism the run has chosen.

#include <xpc/ipc.h>
#include <xpc/measure.h>

static long
add(void *state, long op, void *message, size_t length)
{
    return *(long *)message += op;
}

IPC_SERVICE(adder, NULL, add);

int
main(void)
{
    ipc_start();
    struct ipc_port *const port = ipc_connect("adder", 0);
    long *const sum = ipc_buffer(sizeof(*sum));
    const uint64_t iterations = xpc_param("iterations", 100);

    XPC_MEASURE("add", iterations, ipc_call(port, 2, sum, sizeof(*sum)));
    return (uint64_t)*sum != 2 * (xpc_warmup_for(iterations) + iterations);
}
