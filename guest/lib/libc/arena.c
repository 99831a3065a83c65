#include "arena.h"

#include <sys/mman.h>

#define PAGE_BYTES 4096
#define REGION_MIN (1UL << 20)
#define REGION_MAX (1UL << 30)

/* Bins of one size each come first, and then eight for each doubling. */
#define EXACT_SHIFT 10
#define EXACT_BINS ((1U << EXACT_SHIFT) / BLOCK_STEP)
#define PART_SHIFT 3

/* Its blocks end with the header of one that is always in use. */
struct region
{
    struct region *next;
    size_t bytes;
};

#define FIRST_BLOCK (sizeof(struct region) + BLOCK_STEP - BLOCK_HEADER)
#define REGION_OVERHEAD (FIRST_BLOCK + BLOCK_HEADER)

void *
xpc_map_pages(size_t bytes)
{
    void *const pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

static inline struct block *
block_at(void *base, ptrdiff_t offset)
{
    return (struct block *)((char *)base + offset);
}

static inline uint32_t *
size_before(struct block *block)
{
    return (uint32_t *)block - 1;
}

static inline struct block *
start_block(struct arena *arena, struct block *block, size_t size)
{
    block->size = size;
    block->arena = arena->number;
    block->state = BLOCK_USED;
    block->follows_free = 0;
    return block;
}

static inline unsigned
bin_of(size_t size)
{
    if (size < 1U << EXACT_SHIFT)
        return size / BLOCK_STEP;
    const unsigned shift = 63 - __builtin_clzl(size);
    return EXACT_BINS + ((shift - EXACT_SHIFT - 1) << PART_SHIFT) +
           (size >> (shift - PART_SHIFT));
}

static inline void
unlist(struct arena *arena, struct block *block)
{
    if (block->next)
        block->next->previous = block->previous;
    if (block->previous) {
        block->previous->next = block->next;
        return;
    }
    const unsigned bin = bin_of(block->size);
    arena->bins[bin] = block->next;
    if (!block->next)
        arena->filled[bin / 64] &= ~(UINT64_C(1) << bin % 64);
}

void
xpc_arena_join(struct arena *arena, struct block *block)
{
    size_t size = block->size;
    struct block *const after = block_at(block, size);
    block->state = BLOCK_FREE;
    if (after->state == BLOCK_FREE) {
        unlist(arena, after);
        size += after->size;
    }
    if (block->follows_free) {
        block = block_at(block, -(ptrdiff_t)*size_before(block));
        unlist(arena, block);
        size += block->size;
    }
    block->size = *size_before(block_at(block, size)) = size;
    block_at(block, size)->follows_free = 1;

    const unsigned bin = bin_of(size);
    block->previous = NULL;
    block->next = arena->bins[bin];
    if (block->next)
        block->next->previous = block;
    arena->bins[bin] = block;
    arena->filled[bin / 64] |= UINT64_C(1) << bin % 64;
}

static struct block *
find(const struct arena *arena, size_t size)
{
    const unsigned own = bin_of(size);
    struct block *block = arena->bins[own];
    if (block && block->size >= size)
        return block;
    uint64_t wanted = ~UINT64_C(1) << own % 64;
    for (unsigned word = own / 64; word < BINS / 64; ++word, wanted = ~0UL) {
        const uint64_t larger = arena->filled[word] & wanted;
        if (larger)
            return arena->bins[word * 64 + __builtin_ctzl(larger)];
    }
    while (block && block->size < size)
        block = block->next;
    return block;
}

static void
join_parked(struct arena *arena)
{
    for (size_t size = BLOCK_MIN; size <= QUICK_MAX; size += BLOCK_STEP) {
        for (struct block *block; (block = arena_take_quick(arena, size));)
            xpc_arena_join(arena, block);
    }
}

static size_t
mapped_bytes(const struct arena *arena)
{
    size_t bytes = 0;
    for (const struct region *at = arena->regions; at; at = at->next)
        bytes += at->bytes;
    return bytes;
}

void
xpc_arena_shed(struct arena *arena, size_t allowed)
{
    if (mapped_bytes(arena) <= allowed)
        return;
    join_parked(arena);
    for (struct region **link = &arena->regions, *region; (region = *link);) {
        struct block *const first = block_at(region, FIRST_BLOCK);
        if (first->state == BLOCK_FREE &&
            first->size == region->bytes - REGION_OVERHEAD) {
            unlist(arena, first);
            *link = region->next;
            munmap(region, region->bytes);
        } else {
            link = &region->next;
        }
    }
    arena->clean = arena->clean_end = NULL;
}

/*
 * Regions that are all free have proved too small. The new one makes up for
 * them, so that work which repeats itself soon stops coming here.
 */
static void
grow(struct arena *arena, size_t size)
{
    const size_t before = mapped_bytes(arena);
    xpc_arena_shed(arena, 0);
    const size_t kept = mapped_bytes(arena);
    const size_t least =
        (size + REGION_OVERHEAD + PAGE_BYTES - 1) & -PAGE_BYTES;
    size_t bytes = before - kept + least + (kept / 4 & -PAGE_BYTES);
    bytes = bytes < REGION_MIN   ? REGION_MIN
            : bytes > REGION_MAX ? REGION_MAX
                                 : bytes;
    struct region *region = xpc_map_pages(bytes);
    if (!region)
        region = xpc_map_pages(bytes = least);
    if (!region)
        return;
    *region = (struct region){arena->regions, bytes};
    arena->regions = region;
    struct block *const first = block_at(region, FIRST_BLOCK);
    start_block(arena, block_at(region, bytes - BLOCK_HEADER), 0);
    xpc_arena_join(arena, start_block(arena, first, bytes - REGION_OVERHEAD));
    arena->clean = (char *)(first + 1);
    arena->clean_end = (char *)region + bytes;
}

static inline int
in_newest_region(const struct arena *arena, const struct block *block)
{
    return (uintptr_t)block > (uintptr_t)arena->regions &&
           (uintptr_t)block < (uintptr_t)arena->clean_end;
}

/* A block in use keeps `size` bytes, and the rest is free. */
static void
trim(struct arena *arena, struct block *block, size_t size)
{
    const size_t rest = block->size - size;
    block_at(block, block->size)->follows_free = 0;
    if (rest >= BLOCK_MIN) {
        block->size = size;
        xpc_arena_join(arena, start_block(arena, block_at(block, size), rest));
    }
    char *const touched = (char *)(block_at(block, block->size) + 1);
    if (in_newest_region(arena, block) && touched > arena->clean)
        arena->clean = touched;
}

static struct block *
align(struct arena *arena, struct block *block, size_t alignment)
{
    size_t ahead = -(uintptr_t)block_memory(block) & (alignment - 1);
    if (!ahead)
        return block;
    if (ahead < BLOCK_MIN)
        ahead += alignment;
    struct block *const aligned =
        start_block(arena, block_at(block, ahead), block->size - ahead);
    block->size = ahead;
    xpc_arena_join(arena, block);
    return aligned;
}

struct block *
xpc_arena_take(struct arena *arena, size_t size, size_t alignment,
               size_t *dirty)
{
    const size_t wanted =
        alignment > BLOCK_STEP ? size + alignment + BLOCK_STEP : size;
    struct block *block = find(arena, wanted);
    if (!block) {
        join_parked(arena);
        block = find(arena, wanted);
    }
    if (!block) {
        grow(arena, wanted);
        block = find(arena, wanted);
    }
    if (!block)
        return NULL;
    unlist(arena, block);
    block->state = BLOCK_USED;
    *size_before(block_at(block, block->size)) = 0;
    block = align(arena, block, alignment);
    *dirty = in_newest_region(arena, block)
                 ? (size_t)(arena->clean - (char *)block_memory(block))
                 : SIZE_MAX;
    trim(arena, block, size);
    return block;
}

int
xpc_arena_resize(struct arena *arena, struct block *block, size_t size)
{
    if (size > block->size) {
        struct block *const after = block_at(block, block->size);
        if (after->state != BLOCK_FREE || size > block->size + after->size)
            return 0;
        unlist(arena, after);
        block->size += after->size;
    }
    trim(arena, block, size);
    return 1;
}
