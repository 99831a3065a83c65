/* A service that times its own use of the C library. */

#include <stdio.h>
#include <stdlib.h>

#include <xpc/ipc.h>

#define BLOCKS 12

static void *
open_log(unsigned instance)
{
    static char text[4096];
    return fmemopen(text, sizeof(text), "w");
}

static long
work(void *log, long op, void *message, size_t length)
{
    void *blocks[BLOCKS];
    XPC_PHASE("small");
    for (int i = 0; i < BLOCKS; ++i)
        blocks[i] = malloc(40UL * i);
    for (int i = 0; i < BLOCKS; ++i)
        free(blocks[i]);
    XPC_PHASE("large");
    free(malloc(300000));
    XPC_PHASE("locks");
    fseek(log, 0, SEEK_SET);
    fprintf(log, "call %ld, %s", op, "of many");
    fputc('\n', log);
    srandom(0);
    XPC_PHASE("");
    return op;
}

IPC_SERVICE(worker, open_log, work);

int
main(void)
{
    ipc_start();
    struct ipc_port *const port = ipc_connect("worker", 0);
    XPC_MEASURE("work", 4, ipc_call(port, 1, NULL, 0));
    return 0;
}
