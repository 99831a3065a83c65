/*
 * Whoever finds an arena taken moves on to the next, and makes one if there is
 * none. A block that cannot go back to its arena just now waits beside it.
 */

#include "heap.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "arena.h"

/* From this size on, a block is a mapping, and goes back to the kernel. */
#define MAPPED_MIN (32UL << 20)
#define MAX_HEAPS 4096

struct heap
{
    _Alignas(64) atomic_int taken;
    struct block *_Atomic waiting;
    struct arena arena;
};

/* It lies just ahead of a mapped block. */
struct mapping
{
    char *base;
    size_t bytes;
};

static struct heap first;
static struct heap *_Atomic others[MAX_HEAPS];

static inline int
enter(struct heap *heap)
{
    return !atomic_exchange_explicit(&heap->taken, 1, memory_order_acquire);
}

static inline void
leave(struct heap *heap)
{
    atomic_store_explicit(&heap->taken, 0, memory_order_release);
}

static inline struct heap *
heap_of(const struct block *block)
{
    return block->arena ? others[block->arena] : &first;
}

static struct heap *
enter_another(void)
{
    for (unsigned number = 1; number < MAX_HEAPS; ++number) {
        struct heap *heap = others[number];
        if (!heap) {
            struct heap *const fresh = xpc_map_pages(sizeof(*fresh));
            if (!fresh)
                break;
            fresh->taken = 1;
            fresh->arena.number = number;
            if (atomic_compare_exchange_strong(&others[number], &heap, fresh))
                return fresh;
            munmap(fresh, sizeof(*fresh));
        }
        if (enter(heap))
            return heap;
    }
    return NULL;
}

static void
take_in_waiting(struct heap *heap)
{
    if (!atomic_load_explicit(&heap->waiting, memory_order_relaxed))
        return;
    struct block *block = atomic_exchange(&heap->waiting, NULL);
    for (struct block *next; block; block = next) {
        next = block->next;
        xpc_arena_join(&heap->arena, block);
    }
}

static void *
out_of_memory(void)
{
    errno = ENOMEM;
    return NULL;
}

static inline struct mapping *
mapping_of(struct block *block)
{
    return (struct mapping *)block - 1;
}

static void *
take_mapping(size_t size, size_t alignment)
{
    const size_t ahead = sizeof(struct mapping) + BLOCK_HEADER;
    if (size > PTRDIFF_MAX / 2 || alignment > PTRDIFF_MAX / 2)
        return out_of_memory();
    if (enter(&first)) {
        take_in_waiting(&first);
        xpc_arena_shed(&first.arena, MAPPED_MIN);
        leave(&first);
    }
    const size_t bytes = ahead + alignment + size;
    char *const base = xpc_map_pages(bytes);
    if (!base)
        return out_of_memory();
    char *const memory =
        base + ahead + (-(uintptr_t)(base + ahead) & (alignment - 1));
    block_of(memory)->state = BLOCK_MAPPED;
    *mapping_of(block_of(memory)) = (struct mapping){base, bytes};
    return memory;
}

/* `heap` has been entered, or is NULL. */
__attribute__((noinline)) static void *
take_slowly(struct heap *heap, size_t size, size_t alignment, int zeroed)
{
    if (!heap)
        heap = enter_another();
    if (!heap)
        return take_mapping(size, alignment);
    const size_t needed = block_size_for(size);
    size_t dirty = size;
    struct block *block = alignment <= BLOCK_STEP
                              ? arena_take_quick(&heap->arena, needed)
                              : NULL;
    if (!block) {
        take_in_waiting(heap);
        block = xpc_arena_take(&heap->arena, needed, alignment, &dirty);
    }
    leave(heap);
    if (!block)
        return out_of_memory();
    return zeroed ? memset(block_memory(block), 0, dirty < size ? dirty : size)
                  : block_memory(block);
}

void *
xpc_heap_take(size_t size, size_t alignment)
{
    if ((size | alignment) >= MAPPED_MIN)
        return take_mapping(size, alignment);
    if (!enter(&first))
        return take_slowly(NULL, size, alignment, 0);
    struct block *const block =
        alignment <= BLOCK_STEP
            ? arena_take_quick(&first.arena, block_size_for(size))
            : NULL;
    if (!block)
        return take_slowly(&first, size, alignment, 0);
    leave(&first);
    return block_memory(block);
}

void *
xpc_heap_take_zeroed(size_t size)
{
    return size >= MAPPED_MIN ? take_mapping(size, BLOCK_STEP)
                              : take_slowly(enter(&first) ? &first : NULL,
                                            size, BLOCK_STEP, 1);
}

__attribute__((noinline)) static void
give_mapping(struct block *block)
{
    static const char complaint[] =
        "free: this memory is already free, or is not from malloc\n";
    if (block->state != BLOCK_MAPPED) {
        write(STDERR_FILENO, complaint, sizeof(complaint) - 1);
        abort();
    }
    munmap(mapping_of(block)->base, mapping_of(block)->bytes);
}

void
xpc_heap_give(void *memory)
{
    if (!memory)
        return;
    struct block *const block = block_of(memory);
    if (block->state != BLOCK_USED) {
        give_mapping(block);
        return;
    }
    struct heap *const heap = heap_of(block);
    if (enter(heap)) {
        arena_give(&heap->arena, block);
        leave(heap);
        return;
    }
    block->state = BLOCK_PARKED;
    block->next = atomic_load_explicit(&heap->waiting, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(&heap->waiting, &block->next, block))
        continue;
}

size_t
xpc_heap_room(const void *memory)
{
    if (!memory)
        return 0;
    struct block *const block = block_of(memory);
    if (block->state != BLOCK_MAPPED)
        return block->size - BLOCK_HEADER;
    const struct mapping *const mapping = mapping_of(block);
    return mapping->base + mapping->bytes - (const char *)memory;
}

static int
resize_in_place(struct block *block, size_t size)
{
    struct heap *const heap = heap_of(block);
    if (block->state != BLOCK_USED || size >= MAPPED_MIN || !enter(heap))
        return 0;
    const int done =
        xpc_arena_resize(&heap->arena, block, block_size_for(size));
    leave(heap);
    return done;
}

void *
xpc_heap_resize(void *memory, size_t size)
{
    if (!memory)
        return xpc_heap_take(size, BLOCK_STEP);
    const size_t room = xpc_heap_room(memory);
    if ((size <= room && size >= room / 2) ||
        resize_in_place(block_of(memory), size))
        return memory;
    /* A mapping cannot grow under dIPC, so it gets pages to grow into. */
    const int growing =
        size > room && size >= MAPPED_MIN && size < PTRDIFF_MAX;
    void *const moved =
        xpc_heap_take(growing ? size + size / 4 : size, BLOCK_STEP);
    if (moved) {
        memcpy(moved, memory, size < room ? size : room);
        xpc_heap_give(memory);
    }
    return moved;
}
