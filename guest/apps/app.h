/* What the applications share: made-up data, its checks, and timing. */

#ifndef XPC_APPS_APP_H
#define XPC_APPS_APP_H

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "xpc/ipc.h"

#define PAGE_BYTES 4096
#define GOLDEN UINT64_C(0x9e3779b97f4a7c15)

static inline size_t
least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* SplitMix64's output function: a different word for every word. */
static inline uint64_t
scramble(uint64_t x)
{
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

static inline uint64_t
random_below(uint64_t *state, uint64_t bound)
{
    return scramble(*state += GOLDEN) % bound;
}

/* Bytes that a seed stands for, so that a check needs no second copy. */
static inline void
fill(void *data, size_t length, uint64_t seed)
{
    char *at = data;
    uint64_t word = scramble(seed + GOLDEN);
    for (; length >= 8; length -= 8, at += 8, word += GOLDEN)
        memcpy(at, &word, 8);
    for (; length; --length, word >>= 8)
        *at++ = (char)word;
}

static inline int
is_filled(const void *data, size_t length, uint64_t seed)
{
    const unsigned char *at = data;
    uint64_t word = scramble(seed + GOLDEN), wrong = 0;
    for (uint64_t found; length >= 8; length -= 8, at += 8, word += GOLDEN) {
        memcpy(&found, at, 8);
        wrong |= found ^ word;
    }
    for (; length; --length, word >>= 8)
        wrong |= *at++ ^ (word & 0xff);
    return !wrong;
}

/* It reads no byte past the end, where a relay segment would fault. */
static inline uint64_t
hash_bytes(uint64_t hash, const void *data, size_t length)
{
    const unsigned char *at = data;
    for (uint64_t word; length >= 8; length -= 8, at += 8) {
        memcpy(&word, at, 8);
        hash = (hash ^ hash >> 29 ^ word) * GOLDEN;
    }
    for (; length; --length)
        hash = (hash ^ hash >> 29 ^ *at++) * GOLDEN;
    return hash ^ hash >> 32;
}

/* The hash of all that the client got back, the same under any mechanism. */
static inline void
print_digest(const char *application, uint64_t digest)
{
    printf("%s: digest %016llx\n", application, (unsigned long long)digest);
}

/* Zeroed pages, which cost nothing until they are touched. */
static inline void *
reserve(size_t size)
{
    void *const memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        xpc_fail("no memory for %zu bytes", size);
    return memory;
}

/* The same, with Linux's page faults taken now and not in a region. */
static inline void *
reserve_resident(size_t size)
{
    volatile char *const memory = reserve(size);
    for (size_t at = 0; at < size; at += PAGE_BYTES)
        memory[at] = 0;
    return (void *)memory;
}

/* Two at least, since kv has steps of two kinds. */
static inline uint64_t
warmup_for(uint64_t iterations)
{
    return iterations / 8 + 2;
}

/*
 * A region of `iterations` steps, after some untimed ones. A step marks what
 * counts with XPC_PHASE, and so leaves out making up and checking its data.
 */
#define REPEAT(iterations, step)                              \
    do {                                                      \
        const uint64_t timed_ = (iterations);                 \
        const uint64_t warm_ = warmup_for(timed_);            \
        for (uint64_t at_ = 0; at_ < warm_ + timed_; ++at_) { \
            if (at_ == warm_)                                 \
                xpc_region_begin(NULL, timed_);               \
            step;                                             \
        }                                                     \
        xpc_region_end();                                     \
    } while (0)

#endif /* XPC_APPS_APP_H */
