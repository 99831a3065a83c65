// Messages from outside the buffer, and a region whose name looks like markup.
// With an argument, the service crashes.

#include <string.h>

#include <xpc/ipc.h>
#include <xpc/measure.h>

static long
reverse(void *state, long op, void *message, size_t length)
{
    if (op)
        __builtin_trap();
    char *const text = message;
    for (size_t i = 0; i < length / 2; ++i) {
        const char first = text[i];
        text[i] = text[length - 1 - i];
        text[length - 1 - i] = first;
    }
    return (long)length;
}

IPC_SERVICE(reverse, NULL, reverse);

int
main(int argc, char **argv)
{
    ipc_start();
    struct ipc_port *const port = ipc_connect("reverse", 0);
    char *const buffer = memcpy(ipc_buffer(7), "abcdef", 7);
    char stack[] = "0123456789abcdefghij";

    xpc_region_begin("[red]<b>\"=1\"\033[2J", 1);
    const long total =
        ipc_call(port, 0, stack, 2) + ipc_call(port, 0, buffer + 1, 3) +
        ipc_call(port, 0, stack, 20) + ipc_call(port, argc - 1, NULL, 0);
    xpc_region_end();
    return total != 25 || strcmp(buffer, "adcbef") != 0 ||
           strcmp(stack, "jihgfedcba9876543201") != 0;
}
