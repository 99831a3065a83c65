/*
 * Work for timing gem5 itself. With CHECKED it is the checks' worst case: each
 * access is to another domain's page, and only a capability allows it.
 */

#include <xpc/measure.h>

#define WORDS 1024

#if CHECKED
#include <xpc/annotations.h>
DIPC_DOMAIN(worker);
DIPC_PERMISSION(main, worker, CODOMS_READ);
#define WORKER DIPC_CODE(worker)
#else
#define WORKER __attribute__((noinline))
#endif

static volatile long words[WORDS];

WORKER static void
mix(volatile long *data)
{
    for (long i = 1; i < WORDS; ++i)
        data[i] += data[i - 1] ^ i;
}

int
main(void)
{
#if CHECKED
    codoms_make(0, CODOMS_WRITE, words, sizeof(words));
    codoms_make(1, CODOMS_READ, (void *)main, 4096);
#endif
    for (uint64_t left = xpc_param("iterations", 1); left; --left)
        mix(words);
    return 0;
}
