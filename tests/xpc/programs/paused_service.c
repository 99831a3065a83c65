// Asks for a checkpoint and a CPU switch two calls deep, under any mechanism.
// It runs as three processes.

#include <stdio.h>
#include <xpc/ipc.h>

static _Thread_local long calls;

static long
last(void *state, long pause, void *message, size_t length)
{
    if (pause) {
        XPC_M5OP(XPC_M5_CHECKPOINT, 0, 0);
        for (volatile int i = 0; i < 100; ++i)
            ; /* gem5 leaves its loop a few instructions late */
        XPC_M5OP(XPC_M5_SWITCH_CPU, 0, 0);
        for (volatile int i = 0; i < 100; ++i)
            ;
    }
    ++*(char *)message;
    return ++calls;
}

static void *
connect_onward(unsigned instance)
{
    return ipc_connect("last", 0);
}

static long
middle(void *onward, long pause, void *message, size_t length)
{
    const long reply = ipc_call(onward, pause, (char *)message + 1, 1);
    ++*(char *)message;
    return reply + ++calls;
}

IPC_SERVICE(last, NULL, last);
IPC_SERVICE(middle, connect_onward, middle);

int
main(void)
{
    ipc_start();
    struct ipc_port *const port = ipc_connect("middle", 0);
    char *const message = ipc_buffer(2);
    for (long round = 1; round <= 3; ++round) {
        if (ipc_call(port, round == 2, message, 2) != 2 * round ||
            message[0] != round || message[1] != round)
            xpc_fail("wrong reply in round %ld", round);
    }
    puts("the chain is intact");
    return 0;
}
