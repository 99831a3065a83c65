/*
 * What `xpc calibrate` runs: probes of the machine, as one would run on real
 * hardware. Each three arguments name a region, its probe and a size.
 */

#include <stdlib.h>

#include "evict.h"
#include "xpc/isa.h"

#define LINE_BYTES 64UL
#define PAGE_LINES (PAGE_BYTES / LINE_BYTES)
#define TIMED_PAGES 32
#define TIMED_LOADS 2048

/* Memory holds zeros, so each load needs the one before and no set-up. */
static inline __attribute__((always_inline)) uint64_t
load_after(uint64_t zero, const char *address)
{
    __asm__ volatile(LOAD_PLUS : "+r"(zero) : "r"(address) : "memory");
    return zero;
}

/* Each page's lines but the first, in an order that has no stride. */
__attribute__((noinline)) static void
chase(const char *memory, size_t pages, size_t turns)
{
    uint64_t zero = 0;
    for (size_t page = 0; turns;
         --turns, page = page + 1 < pages ? page + 1 : 0) {
        const char *start = memory + page * PAGE_BYTES;
#pragma unroll
        for (size_t n = 1; n < PAGE_LINES; ++n)
            zero = load_after(zero, start + n * (n + 1) / 2 % PAGE_LINES *
                                                LINE_BYTES);
    }
}

static void
time_chase(const char *name, const char *memory, size_t pages)
{
    xpc_region_begin(name, TIMED_PAGES * (PAGE_LINES - 1));
    chase(memory, pages, TIMED_PAGES);
    xpc_region_end();
}

static void
cached(const char *name, size_t bytes)
{
    const size_t pages = larger(bytes / PAGE_BYTES, 1);
    const struct sweep lines = new_sweep(pages * PAGE_LINES, LINE_BYTES);
    for (size_t line = 0; line < lines.count; ++line)
        (void)((volatile char *)lines.base)[line * LINE_BYTES];
    const size_t last = pages < TIMED_PAGES ? pages : TIMED_PAGES;
    chase(lines.base + (pages - last) * PAGE_BYTES, last, last);
    time_chase(name, lines.base, pages);
}

/* Lines that nothing has touched are in no cache. */
static void
uncached(const char *name, size_t unused)
{
    const char *memory = new_sweep(TIMED_PAGES + 1, PAGE_BYTES).base;
    chase(memory + TIMED_PAGES * PAGE_BYTES, 1, 2);
    time_chase(name, memory, TIMED_PAGES);
}

/* A line in each page. `back` has it turn round at the end, and so find just
 * as many pages in a TLB as that holds. With lines that are not `apart`, the
 * time is the loop's own. */
__attribute__((noinline)) static void
visit_pages(const char *name, size_t pages, int back, int apart)
{
    const struct sweep sweep =
        new_sweep(pages, apart * PAGE_BYTES + LINE_BYTES);
    const char *const last = sweep.base + (pages - 1) * sweep.step;
    const size_t passes = 2 + TIMED_LOADS / pages / 2 * 2;
    uint64_t zero = 0;
    for (size_t pass = 0; pass < 2 + passes; ++pass) {
        if (pass == 2)
            xpc_region_begin(name, passes * pages);
        const int down = back && pass % 2;
        const char *at = down ? last : sweep.base;
        const long step = down ? -(long)sweep.step : (long)sweep.step;
#pragma unroll 8
        for (size_t left = pages; left; --left, at += step)
            zero = load_after(zero, at);
    }
    xpc_region_end();
}

static void
around(const char *name, size_t pages)
{
    visit_pages(name, pages, 0, 1);
}

static void
around_near(const char *name, size_t lines)
{
    visit_pages(name, lines, 0, 0);
}

static void
to_and_fro(const char *name, size_t pages)
{
    visit_pages(name, pages, 1, 1);
}

static void
to_and_fro_near(const char *name, size_t lines)
{
    visit_pages(name, lines, 1, 0);
}

/* The same work either way, but with `random` 0 the branch never changes. */
static void
branches(const char *name, size_t random)
{
    uint64_t state = random;
    XPC_MEASURE(name, 4000, {
        state ^= state << 7;
        state ^= state >> 9;
        if ((int64_t)state < 0)
            __asm__ volatile("nop");
    });
}

static void
time_copies(const char *name, size_t bytes, size_t warm_ups)
{
    char *const from = new_sweep(2 * bytes / PAGE_BYTES, PAGE_BYTES).base;
    for (size_t copy = 0; copy <= warm_ups; ++copy) {
        if (copy == warm_ups)
            xpc_region_begin(name, bytes);
        memcpy(from + bytes, from, bytes);
        __asm__ volatile("" : : "r"(from) : "memory");
    }
    xpc_region_end();
}

static void
copy_cached(const char *name, size_t bytes)
{
    time_copies(name, bytes, 1);
}

static void
copy_uncached(const char *name, size_t bytes)
{
    time_copies(name, bytes, 0);
}

static void
traps(const char *name, size_t unused)
{
    XPC_MEASURE(name, 100, xpc_isa_system_call(SYS_getppid, 0, 0, 0, 0));
}

#define PROBE(name) {#name, name}

static const struct
{
    const char *name;
    void (*run)(const char *region, size_t size);
} probes[] = {PROBE(cached),         PROBE(uncached), PROBE(around),
              PROBE(to_and_fro),     PROBE(branches), PROBE(copy_cached),
              PROBE(copy_uncached),  PROBE(traps),    PROBE(around_near),
              PROBE(to_and_fro_near)};

int
main(int count, char **words)
{
    for (; count > 3; count -= 3, words += 3) {
        size_t found = 0;
        while (strcmp(probes[found].name, words[2]) != 0) {
            if (++found == sizeof(probes) / sizeof(*probes))
                xpc_fail("there is no probe %s", words[2]);
        }
        probes[found].run(words[1], strtoul(words[3], NULL, 10));
    }
    return 0;
}
