/*
 * Ordinary functions, for measuring the error of recording and replaying:
 * `functions NAME` times one, and `functions NAME plain` only calls it, with
 * no instruction that needs a simulator. Each does the same work every time.
 */

#include <stdio.h>
#include <string.h>

#include "bench.h"

#define COUNT 256

static uint32_t input[COUNT], output[COUNT];
static uint16_t next[COUNT];
static double left[8][8], right[8][8], product[8][8];
static char text[COUNT * 2];
volatile uint64_t sink;

__attribute__((noinline)) void
sort(void)
{
    for (int i = 0; i < 64; ++i) {
        const uint32_t item = input[i];
        int at = i;
        for (; at > 0 && output[at - 1] > item; --at)
            output[at] = output[at - 1];
        output[at] = item;
    }
}

__attribute__((noinline)) void
chase(void)
{
    uint64_t sum = 0;
    for (unsigned i = 0, at = 0; i < 4 * COUNT; ++i, at = next[at])
        sum += input[at];
    sink = sum;
}

__attribute__((noinline)) void
hash(void)
{
    uint64_t state = 0xcbf29ce484222325;
    for (int i = 0; i < COUNT; ++i) {
        state = (state ^ input[i]) * 0x100000001b3;
        output[(state >> 32) % COUNT] += state & 1 ? 3 : input[i];
    }
    sink = state;
}

__attribute__((noinline)) void
multiply(void)
{
    for (int i = 0; i < 8; ++i) {
        for (int j = 0; j < 8; ++j) {
            double sum = 0;
            for (int k = 0; k < 8; ++k)
                sum += left[i][k] * right[k][j];
            product[i][j] = sum;
        }
    }
    sink = (uint64_t)product[3][4];
}

/* Library code: many calls, saved registers and branches. */
__attribute__((noinline)) void
format(void)
{
    size_t used = 0;
    for (int i = 0; i < 6; ++i)
        used += snprintf(text + used, 64, "%u:%8x %s;", input[i], i, "item");
    sink = used;
}

int
main(int argc, char **argv)
{
    static const struct
    {
        const char *name;
        void (*run)(void);
    } functions[] = {{"sort", sort},
                     {"chase", chase},
                     {"hash", hash},
                     {"multiply", multiply},
                     {"format", format}};

    uint32_t random = 1;
    for (unsigned i = 0; i < COUNT; ++i) {
        input[i] = random = random * 1664525 + 1013904223;
        next[i] = (i * 77 + 13) % COUNT;
        left[i / 8 % 8][i % 8] = right[i % 8][i / 8 % 8] = i;
    }
    for (size_t i = 0;
         argc > 1 && i < sizeof(functions) / sizeof(functions[0]); ++i) {
        if (strcmp(argv[1], functions[i].name) != 0)
            continue;
        if (argc > 2) {
            functions[i].run();
            functions[i].run();
        } else {
            XPC_MEASURE(functions[i].name, xpc_param("iterations", 10),
                        functions[i].run());
        }
        return 0;
    }
    xpc_fail("name a function");
}
