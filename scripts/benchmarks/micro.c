/*
 * Loops that each lean on one part of a core, and each get a row. The embedded
 * engine's timing is set against these.
 */

#include <string.h>
#include <xpc/measure.h>

#define TIMES 2000UL
#define LINE_WORDS 8
#define KIB(n) ((n) * 1024UL / sizeof(uint64_t))
/** The compiler must have the value in a register, and may not know it. */
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))
#define FOUR(step) step step step step
#define LOOP(name, setup, step)                                              \
    __attribute__((noinline)) static void name(void)                         \
    {                                                                        \
        setup;                                                               \
        _Pragma(                                                             \
            "clang loop unroll(disable) vectorize(disable)") for (uint64_t   \
                                                                      i = 0; \
                                                                  i < TIMES; \
                                                                  ++i)       \
        {                                                                    \
            step                                                             \
        }                                                                    \
    }

static uint64_t words[KIB(8192)], fresh;
static uint8_t dice[4 * TIMES];
static volatile double real = 1.000001;

static uint64_t *
unseen(uint64_t count)
{
    return words + (fresh += count) - count;
}

/** Each line leads to another, far from it. */
static uint64_t *
ring(uint64_t lines)
{
    uint64_t *first = unseen(lines * LINE_WORDS);
    for (uint64_t at = 0; at < lines; ++at)
        first[at * LINE_WORDS] =
            (uint64_t)(first + (at * 77 + 1) % lines * LINE_WORDS);
    return first;
}

__attribute__((noinline)) static uint64_t
plus(uint64_t value)
{
    OPAQUE(value);
    return value + 1;
}

__attribute__((noinline)) static uint64_t
twice(uint64_t value)
{
    return plus(value) + plus(value);
}

static uint64_t (*volatile callees[])(uint64_t) = {plus, twice};
static uint64_t *near, *far;

#define NUMBERS                          \
    uint64_t a = 3, b = 5, c = 7, d = 9; \
    OPAQUE(a);                           \
    OPAQUE(b);                           \
    OPAQUE(c);                           \
    OPAQUE(d)
#define WORDS \
    NUMBERS;  \
    volatile uint64_t *p = words
#define BYTES \
    NUMBERS;  \
    volatile uint8_t *p = (uint8_t *)words

LOOP(empty, , __asm__ volatile("");)
LOOP(additions, NUMBERS, FOUR(a += b; OPAQUE(a);))
LOOP(parallel, NUMBERS,
     FOUR(a += 1; b ^= 3; c -= 5; d += i; OPAQUE(a); OPAQUE(b); OPAQUE(c);
          OPAQUE(d);))
LOOP(shifts, NUMBERS,
     FOUR(a <<= 1; b >>= 3; c <<= 5; OPAQUE(a); OPAQUE(b); OPAQUE(c);))
LOOP(selections, NUMBERS, FOUR(a = a > b ? c : d; OPAQUE(a);))
LOOP(products, NUMBERS, FOUR(a *= b; OPAQUE(a);))
LOOP(parallel_products, NUMBERS, a *= d; b *= d; c *= d; OPAQUE(a); OPAQUE(b);
     OPAQUE(c);)
LOOP(quotients, NUMBERS, a = (a + 100000) / b; OPAQUE(a);)
LOOP(floats, double x = real;
     double y = real, FOUR(x = x * y; x += y;) real = x > 0 ? y : x;)
LOOP(float_quotients, double x = real; double y = real, x = y / x + y;
     real = x;)
LOOP(loads, WORDS, FOUR(a += p[0]; b += p[9];) OPAQUE(a); OPAQUE(b);)
LOOP(load_bursts, WORDS, FOUR((void)p[0]; (void)p[9];))
LOOP(stores, WORDS, FOUR(p[0] = a; p[9] = b;))
LOOP(byte_copies, BYTES, p[4096 + i] = p[i];)
LOOP(byte_sums, BYTES, FOUR(a += p[i]; b += p[i + 9];) OPAQUE(a); OPAQUE(b);)
LOOP(forwarding, WORDS, FOUR(p[0] += b;))
LOOP(tallies, WORDS, p[dice[i] % 16] += b;)
LOOP(chase_l1, uint64_t *p = near, p = (uint64_t *)*p; OPAQUE(p);)
LOOP(chase_l2, static uint64_t *p; p = p ? p : far, p = (uint64_t *)*p;
     OPAQUE(p);)
LOOP(read_l2, NUMBERS, a += far[i * LINE_WORDS]; OPAQUE(a);)
LOOP(write_l2, volatile uint64_t *p = far + KIB(128),
     for (int n = 0; n < LINE_WORDS; ++n) p[i * LINE_WORDS + n] = i;)
LOOP(copy_l2, uint64_t *p = far + KIB(128),
     memcpy(p + (TIMES + i) * LINE_WORDS, p + i * LINE_WORDS, 64);
     OPAQUE(p);)
LOOP(read_memory, NUMBERS;
     uint64_t *p = unseen(TIMES * LINE_WORDS), a += p[i * LINE_WORDS];
     OPAQUE(a);)
LOOP(sum_memory, NUMBERS;
     uint64_t *p = unseen(TIMES * 2), a += p[2 * i] + p[2 * i + 1]; OPAQUE(a);)
LOOP(write_memory, volatile uint64_t *p = unseen(TIMES * 2), p[2 * i] = i;
     p[2 * i + 1] = i;)
LOOP(copies, NUMBERS; a = 200;
     OPAQUE(a), memcpy(words + 512, words + i % 8, a); OPAQUE(a);)
LOOP(
    guesses, NUMBERS; uint8_t *p = dice + fresh % 3 * TIMES;
    ++fresh, if (p[i] & 1) {
        OPAQUE(a);
        a += b;
        OPAQUE(a);
    })
LOOP(
    patterns, NUMBERS, if (i % 4 == 1) {
        OPAQUE(a);
        a += b;
        OPAQUE(a);
    })
LOOP(short_loops, NUMBERS, for (b = dice[i] % 8; b; --b) OPAQUE(b);)
LOOP(calls, NUMBERS, a = twice(a); OPAQUE(a);)
LOOP(indirect_calls, NUMBERS, a = callees[dice[i] & 1](a);)

#define ROW(name) {#name, name}

static const struct
{
    const char *name;
    void (*run)(void);
} loops[] = {ROW(empty),
             ROW(additions),
             ROW(parallel),
             ROW(shifts),
             ROW(selections),
             ROW(products),
             ROW(parallel_products),
             ROW(quotients),
             ROW(floats),
             ROW(float_quotients),
             ROW(loads),
             ROW(load_bursts),
             ROW(write_l2),
             ROW(copy_l2),
             ROW(stores),
             ROW(byte_copies),
             ROW(byte_sums),
             ROW(forwarding),
             ROW(tallies),
             ROW(chase_l1),
             ROW(chase_l2),
             ROW(read_l2),
             ROW(read_memory),
             ROW(sum_memory),
             ROW(write_memory),
             ROW(copies),
             ROW(guesses),
             ROW(patterns),
             ROW(short_loops),
             ROW(calls),
             ROW(indirect_calls)};

int
main(void)
{
    uint64_t state = 1;
    for (size_t i = 0; i < sizeof(dice); ++i)
        dice[i] =
            (state = state * 6364136223846793005 + 1442695040888963407) >> 56;
    unseen(KIB(64));
    near = ring(64);
    far = ring(2048);
    unseen(KIB(256));
    for (size_t i = 0; i < sizeof(loops) / sizeof(*loops); ++i) {
        loops[i].run();
        xpc_region_begin(loops[i].name, TIMES);
        loops[i].run();
        xpc_region_end();
    }
    return 0;
}
