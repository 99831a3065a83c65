// Each process writes to a constant, whose page began as the other's too.

#include <sys/mman.h>

#include <xpc/ipc.h>
#include <xpc/measure.h>

static const volatile long constant[512]
    __attribute__((aligned(4096), section(".rodata"))) = {1};

static void
overwrite(long value)
{
    if (mprotect((void *)constant, sizeof(constant), PROT_READ | PROT_WRITE))
        xpc_fail("mprotect failed");
    *(volatile long *)constant = value;
}

static long
exchange(void *state, long number, void *message, size_t length)
{
    const long old = constant[0];
    overwrite(number);
    return old;
}

IPC_SERVICE(exchange, NULL, exchange);

int
main(void)
{
    ipc_start();
    struct ipc_port *const port = ipc_connect("exchange", 0);
    overwrite(2);
    const long first = ipc_call(port, 3, NULL, 0);
    const long second = ipc_call(port, 4, NULL, 0);
    return first == 1 && second == 3 && constant[0] == 2 ? 0 : 1;
}
