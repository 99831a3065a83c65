/* A main for any program of the suite Embench, which the user brings. */

#include <xpc/measure.h>

void initialise_benchmark(void);
/** It runs the program's body so many times. */
void warm_caches(int times);

int
main(void)
{
    const uint64_t iterations = xpc_param("iterations", 1);
    initialise_benchmark();
    xpc_region_begin("body", iterations);
    warm_caches((int)iterations);
    xpc_region_end();
    return 0;
}
