// A path whose accesses are known, as a Linux program or with no system at
// all.

#include <stdint.h>

_Alignas(64) volatile uint64_t table[16];
_Alignas(16) char stack[4096];

__attribute__((noinline)) void
middle(uint64_t index)
{
    table[index] = table[index + 8] + 1;
}

__attribute__((noinline)) void
path(uint64_t count)
{
#pragma nounroll
    for (uint64_t i = 0; i < count; ++i)
        middle(i);
    table[15] = 0;
}

int
main(void)
{
    for (volatile uint64_t count = 0; count < 6; count = count + 1)
        path(count);
    return 0;
}

#if defined(BARE)
__asm__(".globl _start\n_start: ldr x0, =stack + 4096\nmov sp, x0\n1: bl "
        "main\nb 1b");
#endif
