/* Requests with much room, whose two ways have lengths of their own. */

#include <xpc/ipc.h>

#define ROOM 4096

static long
handle(void *state, long op, void *message, size_t length)
{
    return op;
}

IPC_SERVICE(server, NULL, handle);

int
main(void)
{
    ipc_start();
    struct ipc_port *const port = ipc_connect("server", 0);
    void *const message = ipc_buffer(ROOM);
    XPC_MEASURE("neither", 2, ipc_request(port, 32, message, 32, ROOM));
    XPC_MEASURE("call", 2, ipc_request(port, 32, message, 33, ROOM));
    XPC_MEASURE("reply-recv", 2, ipc_request(port, 33, message, 32, ROOM));
    return 0;
}
