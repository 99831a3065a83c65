/* Prints where its stack starts, and times some work on that stack. */

#include <stdio.h>
#include <xpc/measure.h>

int
main(int count, char **words)
{
    volatile char bytes[6000];
#ifdef MAP_FIRST
    /* Linux's page faults would bring its own state into the region. */
    for (size_t i = 0; i < sizeof(bytes); i += 1999)
        bytes[i] = 0;
#endif
    xpc_region_begin("stack", 1);
    for (size_t i = 0; i < sizeof(bytes); i += 16)
        bytes[i] = 1;
    xpc_region_end();
    printf("%p\n", (void *)words);
    return 0;
}
