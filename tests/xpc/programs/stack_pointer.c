/* Prints where its stack starts, and times some work on that stack. */

#include <stdio.h>
#include <xpc/measure.h>

int
main(int count, char **words)
{
    volatile char bytes[6000];
    xpc_region_begin("stack", 1);
    for (size_t i = 0; i < sizeof(bytes); i += 16)
        bytes[i] = 1;
    xpc_region_end();
    printf("%p\n", (void *)words);
    return 0;
}
