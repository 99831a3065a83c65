/* Other work, enough to fill the caches, the TLBs and the target buffer. */

#ifndef XPC_BENCH_EVICT_H
#define XPC_BENCH_EVICT_H

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include <xpc/measure.h>

#define PAGE_BYTES 4096

struct evictor
{
    size_t line;
    const volatile char *data;
    size_t data_bytes;
    void (*code)(void);
};

/* Linux would back every page that is only read with its one page of zeros. */
static char *
map(size_t bytes)
{
    char *const memory =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE | PROT_EXEC,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (memory == MAP_FAILED)
        xpc_fail("no memory");
    return memory;
}

/* Write a jump over `distance` bytes, or with 0 a return. */
static char *
put_jump(char *at, uint32_t distance)
{
#if defined(__aarch64__)
    const uint32_t code = distance ? 0x14000000 | distance / 4 : 0xd65f03c0;
#else
    const uint64_t code =
        distance ? 0xe9 | (uint64_t)(distance - 5) << 8 : 0xc3;
#endif
    memcpy(at, &code, sizeof(code));
    return at + distance;
}

/* Twice each structure's reach leaves nothing behind under LRU. */
static struct evictor
new_evictor(void)
{
    const size_t line = xpc_param("line_size", 64);
    const size_t tlb_reach = xpc_param("tlb.entries", 256) * PAGE_BYTES;
    const size_t cached = xpc_param("l2.size", 0) + xpc_param("l1d.size", 0);
    const size_t data_bytes = 2 * (cached > tlb_reach ? cached : tlb_reach);

    const size_t dense = 2 * xpc_param("l1i.size", 0);
    char *const code = map(dense + 2 * tlb_reach + PAGE_BYTES);
    char *at = code;
    while (at < code + dense)
        at = put_jump(at, line);
    while (at < code + dense + 2 * tlb_reach)
        at = put_jump(at, PAGE_BYTES);
    put_jump(at, 0);
    return (struct evictor){line, map(data_bytes), data_bytes,
                            (void (*)(void))code};
}

/* The barrier keeps what follows from starting in the eviction's shadow. */
static void
evict(const struct evictor *evictor)
{
    evictor->code();
    for (size_t i = 0; i < evictor->data_bytes; i += evictor->line)
        (void)evictor->data[i];
#if defined(__aarch64__)
    __asm__ volatile("dsb sy\nisb" : : : "memory");
#else
    __asm__ volatile("mfence" : : : "memory");
#endif
}

#endif /* XPC_BENCH_EVICT_H */
