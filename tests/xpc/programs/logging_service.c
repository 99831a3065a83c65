// A service that prints through stdio's buffer, and needs 400 KiB of stack.

#include <stdio.h>

#include <xpc/ipc.h>
#include <xpc/measure.h>

static long
log_line(void *state, long operation, void *message, size_t size)
{
    volatile char room[400 << 10];
    for (long at = sizeof(room) - 1; at > 0; at -= 4096)
        room[at] = 1;
    return printf("line %ld\n", operation);
}

static long
log_short_line(void *state, long operation, void *message, size_t size)
{
    return printf("line %ld\n", operation);
}

IPC_SERVICE(deep, NULL, log_line);
IPC_SERVICE(shallow, NULL, log_short_line);

int
main(void)
{
    ipc_start();
    struct ipc_port *const port = ipc_connect(
        xpc_param_is("mechanism", "skybridge") ? "shallow" : "deep", 0);
    void *const message = ipc_buffer(8);
    for (long line = 1; line <= 3; ++line)
        ipc_call(port, line, message, 8);
}
