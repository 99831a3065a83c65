// Goes wrong in the way that its argument names.

#include <stdlib.h>
#include <string.h>

#include <xpc/measure.h>
#include <xpc/xpc.h>

int
main(int argc, char **argv)
{
    const char *const way = argv[1];
    if (strcmp(way, "store") == 0)
        *(volatile int *)(long)(argc * 8) = 1;
    if (strcmp(way, "jump") == 0)
        ((void (*)(void))(long)(argc * 8))();
    if (strcmp(way, "illegal") == 0)
        __builtin_trap();
    if (strcmp(way, "abort") == 0)
        abort();
    if (strcmp(way, "xcall") == 0)
        xpc_call(7, NULL);
    if (strcmp(way, "wait") == 0)
        xpc_acquire("nobody");
    if (strcmp(way, "region") == 0)
        xpc_region_begin("open", 1);
    while (strcmp(way, "loop") == 0)
        __asm__ volatile("" : : : "memory");
    return strcmp(way, "status") == 0 ? 3 : 0;
}
