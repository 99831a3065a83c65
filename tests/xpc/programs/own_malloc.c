/* A program with its own malloc, free and putchar, and a service. */

#include <stdio.h>
#include <stdlib.h>

#include <xpc/ipc.h>

static _Alignas(16) char pool[1 << 16];
static size_t used;

void *
malloc(size_t size)
{
    char *const block = pool + used;
    used += (size + 15) & -16UL;
    return block;
}

void
free(void *block)
{
    if (block && (size_t)((char *)block - pool) >= sizeof(pool))
        xpc_fail("free was given another allocator's block");
}

int
putchar(int character)
{
    return -character;
}

static long
handle(void *state, long op, void *message, size_t length)
{
    free(calloc(op, 8));
    return op;
}

IPC_SERVICE(server, NULL, handle);

int
main(void)
{
    ipc_start();
    struct ipc_port *const port = ipc_connect("server", 0);
    for (size_t size = 100; size < 10000; size *= 4)
        ipc_call(port, 2, ipc_buffer(size), size);
    const size_t before = used;
    fclose(fopen("/dev/null", "w"));
    return used == before || putchar(1) != -1;
}
