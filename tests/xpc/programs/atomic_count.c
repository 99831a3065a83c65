/* An atomic access that is made twice, or not at all, shows in the total. */

#include <xpc/measure.h>

static uint64_t total;

/* The instruction before the exclusive store lets that be translated early. */
static void
add_one(void)
{
#ifdef __aarch64__
    uint64_t next, other;
    __asm__ volatile("1: ldaxr %0, %2\n"
                     "add %0, %0, #1\n"
                     "mul %1, %0, %0\n"
                     "stxr %w1, %0, %2\n"
                     "cbnz %w1, 1b"
                     : "=&r"(next), "=&r"(other), "+Q"(total));
#elif defined(__x86_64__)
    __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
#elif defined(__riscv)
    uint64_t next, other;
    __asm__ volatile("1: lr.d.aq %0, %2\n"
                     "addi %0, %0, 1\n"
                     "sc.d %1, %0, %2\n"
                     "bnez %1, 1b"
                     : "=&r"(next), "=&r"(other), "+A"(total));
#else
#error "no atomic increment for this ISA"
#endif
}

int
main(void)
{
    const uint64_t iterations = xpc_param("iterations", 10);
    xpc_region_begin("count", iterations);
    for (uint64_t i = 0; i < iterations; ++i)
        add_one();
    xpc_region_end();
    return total != iterations;
}
