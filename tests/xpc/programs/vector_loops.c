/* Floating point and vectors that stock gem5 happens to get right. */

#include <math.h>

#define COUNT 512

static float singles[COUNT];
static double doubles[COUNT];
static unsigned char bytes[COUNT];

int
main(int argc, char **argv)
{
    double sum = 0;
    unsigned zeros = 0;
    for (int round = 0; round < 12 * argc; ++round) {
        for (int i = 0; i < COUNT; ++i)
            bytes[i] = (i * argc + round) >> 3;
        for (int i = 0; i < COUNT; ++i)
            singles[i] += (float)bytes[i] / 3;
        for (int i = 0; i < COUNT; ++i) {
            doubles[i] = doubles[i] * 0.5 + singles[i];
            sum += doubles[i] > 4 ? sqrt(doubles[i]) : (int)doubles[i];
            zeros += __builtin_ctz(bytes[i] | 256);
#ifdef __x86_64__
            /* A shift, often by 0, whose flags are passed on but not used. */
            __asm__("imul %0, %0; cmp $-1, %0; shl %%cl, %0; inc %0; jz 1f; 1:"
                    : "+r"(zeros)
                    : "c"(bytes[i] & 1));
#endif
        }
    }
    return !(sum > 0 && zeros > 0);
}
