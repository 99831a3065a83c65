// Paths through SVE's loads and stores, for a CPU with vectors of 64 bytes.

#include <stddef.h>

_Alignas(1024) char from[1024], to[1024];

// As glibc's memcpy begins.
__attribute__((noinline)) void
copy(size_t bytes)
{
    __asm__ volatile("whilelo p0.b, xzr, %2\n"
                     "whilelo p1.b, %3, %2\n"
                     "ld1b z0.b, p0/z, [%0]\n"
                     "ld1b z1.b, p1/z, [%0, #1, mul vl]\n"
                     "st1b z0.b, p0, [%1]\n"
                     "st1b z1.b, p1, [%1, #1, mul vl]"
                     :
                     : "r"(from), "r"(to), "r"(bytes), "r"(64L)
                     : "v0", "v1", "cc", "memory");
}

__attribute__((noinline)) void
copies(void)
{
    copy(24);
    copy(70);
}

__attribute__((noinline)) void
widths(void)
{
    __asm__ volatile("ptrue p0.s, vl3\n"
                     "ld1h z0.s, p0/z, [%0, #1, mul vl]\n"
                     "ptrue p0.d, vl3\n"
                     "ld1d z0.d, p0/z, [%0, %2, lsl #3]\n"
                     "str z0, [%1, #1, mul vl]\n"
                     "str p0, [%1, #1, mul vl]\n"
                     "dc zva, %3"
                     :
                     : "r"(from), "r"(to), "r"(5L), "r"(to + 600)
                     : "v0", "memory");
}

__attribute__((noinline)) void
gather(int really)
{
    if (really)
        __asm__ volatile("ptrue p0.d\n"
                         "index z1.d, #0, #2\n"
                         "ld1d z0.d, p0/z, [%0, z1.d]"
                         :
                         : "r"(from)
                         : "v0", "v1", "memory");
}

int
main(void)
{
    copies();
    widths();
    gather(1);
    gather(0);
    return 0;
}
