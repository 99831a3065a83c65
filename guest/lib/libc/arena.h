/*
 * Blocks cut from mapped regions, for one user at a time. Free neighbours are
 * joined, so memory that one size gave up serves any other.
 */

#ifndef XPC_LIB_LIBC_ARENA_H
#define XPC_LIB_LIBC_ARENA_H

#include <stddef.h>
#include <stdint.h>

#define BLOCK_STEP 16
#define BLOCK_MIN 32
#define QUICK_MAX 512
#define BINS 256

/* Unlikely bytes, so that a pointer that is no block's is noticed. */
enum block_state
{
    BLOCK_USED = 0xa1,
    BLOCK_MAPPED, /* in use, and a mapping of its own */
    BLOCK_PARKED, /* given back, and not yet joined to its neighbours */
    BLOCK_FREE
};

/* A free block also has its size in its last four bytes. */
struct block
{
    uint32_t size;
    uint16_t arena;
    uint8_t state, follows_free;
    /* The user's memory starts here. */
    struct block *next, *previous;
};

#define BLOCK_HEADER offsetof(struct block, next)

struct arena
{
    uint16_t number;
    /* Small parked blocks, by size. */
    struct block *quick[QUICK_MAX / BLOCK_STEP + 1];
    uint64_t filled[BINS / 64];
    struct block *bins[BINS];
    struct region *regions;
    /* The part of the newest region that has never been handed out. */
    char *clean, *clean_end;
};

static inline void *
block_memory(struct block *block)
{
    return (char *)block + BLOCK_HEADER;
}

static inline struct block *
block_of(const void *memory)
{
    return (struct block *)((char *)memory - BLOCK_HEADER);
}

/* The size of a block that holds so many bytes. */
static inline size_t
block_size_for(size_t bytes)
{
    const size_t size = (bytes + BLOCK_HEADER + BLOCK_STEP - 1) & -BLOCK_STEP;
    return size < BLOCK_MIN ? BLOCK_MIN : size;
}

/* NULL if no parked block has this very size. */
static inline struct block *
arena_take_quick(struct arena *arena, size_t size)
{
    struct block *const block =
        size <= QUICK_MAX ? arena->quick[size / BLOCK_STEP] : NULL;
    if (block) {
        arena->quick[size / BLOCK_STEP] = block->next;
        block->state = BLOCK_USED;
    }
    return block;
}

/* Past its first `*dirty` bytes, the block's memory is zero. */
struct block *xpc_arena_take(struct arena *arena, size_t size,
                             size_t alignment, size_t *dirty);

/* Where it lies. Returns whether it could. */
int xpc_arena_resize(struct arena *arena, struct block *block, size_t size);

void xpc_arena_join(struct arena *arena, struct block *block);

/* If it has mapped more than is allowed, unmap the regions that are all free.
 */
void xpc_arena_shed(struct arena *arena, size_t allowed);

static inline void
arena_give(struct arena *arena, struct block *block)
{
    if (block->size > QUICK_MAX) {
        xpc_arena_join(arena, block);
        return;
    }
    struct block **const list = &arena->quick[block->size / BLOCK_STEP];
    block->state = BLOCK_PARKED;
    block->next = *list;
    *list = block;
}

/* Zeroed pages, or NULL. */
void *xpc_map_pages(size_t bytes);

#endif /* XPC_LIB_LIBC_ARENA_H */
