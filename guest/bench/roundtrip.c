#include "bench.h"

IPC_SERVICE(echo, echo_setup, echo);

int
main(void)
{
    ipc_start();
    struct ipc_port *const port = ipc_connect("echo", 0);
    struct exchange x = new_exchange();
    XPC_MEASURE("roundtrip", xpc_param("iterations", 1000),
                round_trip(port, &x, 1));
    return 0;
}
