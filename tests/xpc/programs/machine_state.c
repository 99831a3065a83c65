/* What a program sees of the machine, and the floating-point state that must
 * outlast a switch of threads. It prints what the simulator says of itself,
 * and aborts at a wrong answer. */

#pragma STDC FENV_ACCESS ON

#include <assert.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#if defined(__aarch64__)
#define READ(name)                                            \
    ({                                                        \
        uint64_t value;                                       \
        __asm__ volatile("isb; mrs %0, " name : "=r"(value)); \
        value;                                                \
    })

static uint64_t
ticks(void)
{
    return READ("cntvct_el0");
}

static void
identify(void)
{
    static _Alignas(256) char block[256];
    memset(block, 1, sizeof(block));
    __asm__ volatile("dc zva, %0" : : "r"(block) : "memory");
    __asm__ volatile("dc cvau, %0; dc civac, %0; dsb ish; ic ivau, %0"
                     :
                     : "r"(block)
                     : "memory");
    const unsigned zeroed = 4 << READ("dczid_el0");
    assert(block[zeroed - 1] == 0 && block[zeroed] == 1);
    assert((READ("id_aa64pfr0_el1") & 0xffff) == 0x11);
    assert(READ("id_aa64isar0_el1") >> 60 == 0); /* no random numbers */
    assert(READ("mpidr_el1") == 1u << 31);
    printf("midr %lx\nhertz %lu\nline %d\n", READ("midr_el1"),
           READ("cntfrq_el0"), 4 << (READ("ctr_el0") >> 16 & 15));
}
#elif defined(__x86_64__)
#include <cpuid.h>
#include <x86intrin.h>

static uint64_t
ticks(void)
{
    unsigned core = ~0u;
    const uint64_t first = __rdtsc(), second = __rdtscp(&core);
    assert(first < second && core == 0);
    return second;
}

static void
identify(void)
{
    unsigned a, b, c, d;
    __cpuid(1, a, b, c, d);
    const unsigned for_kernels = 1 << 17; /* PCID */
    assert((c & ~for_kernels) == (bit_SSE3 | bit_SSSE3));
    __cpuid_count(7, 0, a, b, c, d);
    assert(!(b & (bit_AVX2 | bit_BMI | bit_AVX512F | bit_FSGSBASE)));
    __cpuid_count(13, 5, a, b, c, d);
    assert(!(a | b | c | d));
    __cpuid(0x80000001, a, b, c, d);
    assert(!(d & bit_3DNOW));
    __cpuid(0x80000005, a, b, c, d);
    printf("line %u\nl1d %u\n", c & 255, c >> 24);
}
#elif defined(__riscv)
static uint64_t
ticks(void)
{
    uint64_t time;
    __asm__ volatile("rdtime %0" : "=r"(time));
    return time;
}

static void
identify(void)
{}
#else
#error "this file has no code for this ISA"
#endif

static long
nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void
count(void)
{
    const long before = nanoseconds();
    const uint64_t first = ticks();
    for (volatile int i = 0; i < 20000; ++i)
        continue;
    const uint64_t last = ticks();
    printf("ticks %lu\nnanoseconds %ld\n", last - first,
           nanoseconds() - before);
}

static void
parse_and_print(void)
{
    char text[64];
    snprintf(text, sizeof(text), "%.3f %.17g %.21Lg", strtod("2.5e2", NULL),
             strtod("0.1", NULL), strtold("1.0000000000000000009", NULL));
    assert(
        !strncmp(text, "250.000 0.10000000000000001 1.00000000000000000", 47));
    assert(text[47] == '0' && text[48] != '0');
}

/* An operand of 4 bytes, with nothing mapped after it. */
static void
read_at_the_edge(void)
{
    char *const pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(pages + 4096, 4096);
    float *const last = (float *)(pages + 4092), sum = 1;
    *last = 2;
#if defined(__x86_64__)
    __asm__("addss %1, %0" : "+x"(sum) : "m"(*last));
#elif defined(__aarch64__) || defined(__riscv)
    sum += *last;
#else
#error "this file has no code for this ISA"
#endif
    assert(sum == 3);
}

/* On x86 the number stays in the x87's registers, which a call would empty. */
static long double
yield_holding(long double number)
{
#if defined(__x86_64__)
    long call = 24;
    __asm__ volatile("syscall" : "+t"(number), "+a"(call) : : "rcx", "r11");
#elif defined(__aarch64__) || defined(__riscv)
    sched_yield();
#else
#error "this file has no code for this ISA"
#endif
    return number;
}

static void *
round_one_way(void *upward)
{
    static volatile double one = 1, three = 3, nought = 0;
    const double nearest = 1.0 / 3;
    fesetround(upward ? FE_UPWARD : FE_DOWNWARD);
    feclearexcept(FE_ALL_EXCEPT);
    volatile double result = upward ? one / nought : 0;
    const long double own = (upward ? 0x1p9000L : -0x1p-70L) / three;
    for (int i = 0; i < 5; ++i) {
        assert(yield_holding(own) == own);
        result = one / three;
        assert(upward ? result > nearest : result == nearest);
        assert(fetestexcept(FE_INEXACT | FE_DIVBYZERO) ==
               (FE_INEXACT | (upward ? FE_DIVBYZERO : 0)));
    }
    return NULL;
}

int
main(void)
{
    identify();
    count();
    parse_and_print();
    read_at_the_edge();
    pthread_t other;
    assert(pthread_create(&other, NULL, round_one_way, "up") == 0);
    round_one_way(NULL);
    return pthread_join(other, NULL);
}
