// Under each policy: registers, vectors, the stack, and capabilities in a
// register and on the DCS.

#include "domains.h"

typedef long sum_function(long, long, long, long, long, long, long, long,
                          char *, char *, double);

static const struct dipc_signature wide = {.inputs = ASM(8, 6, 8),
                                           .outputs = 1,
                                           .floats = 1,
                                           .capabilities = 1,
                                           .stacked_capabilities = 1,
                                           .stack_bytes = ASM(16, 32, 16)};

static long
sum(long a, long b, long c, long d, long e, long f, long g, long h,
    char *first, char *second, double real)
{
    codoms_pop(1);
    const long bytes = *(volatile char *)first + *(volatile char *)second;
    codoms_push(1);
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + bytes +
           (long)real;
}

static void
server(int number)
{
    offer_as("sum", (void *)sum, wide, DIPC_LOW);
}

static void
client(void)
{
    static char first = 10, second = 20;
    const uint64_t policies[] = {DIPC_LOW, 1,  2,      4,        8,
                                 16,       32, 4 | 16, DIPC_HIGH};
    for (size_t i = 0; i < sizeof(policies) / sizeof(policies[0]); ++i) {
        sum_function *const proxy =
            (sum_function *)import_as("sum", wide, policies[i]);
        for (int round = 0; round < 2; ++round) {
            codoms_make(0, CODOMS_READ, &second, 1);
            codoms_push(0);
            codoms_make(0, CODOMS_READ, &first, 1);
            CHECK_EQ(proxy(1, 2, 3, 4, 5, 6, 7, 8, &first, &second, 1000.5),
                     1234);
            codoms_pop(0);
            CHECK_EQ(codoms_read(0).base, &second);
        }
    }
}
