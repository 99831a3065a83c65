/*
 * The C library's names for the heap. musl builds memalign, posix_memalign,
 * valloc and reallocarray on them, and libc++ its `new`. A program's own
 * definitions win.
 */

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "musl.h"

/* musl's own uses have these names, and never go to a program's malloc. */
void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *memory, size_t size) __asm__("__libc_realloc");
void libc_free(void *memory) __asm__("__libc_free");

void *
libc_malloc(size_t size)
{
    return xpc_heap_take(size, XPC_HEAP_ALIGNMENT);
}

/* One that overflows is more than any allocator gives. */
static size_t
product(size_t count, size_t size)
{
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? (size_t)-1 : bytes;
}

void *
libc_calloc(size_t count, size_t size)
{
    return xpc_heap_take_zeroed(product(count, size));
}

void *
libc_realloc(void *memory, size_t size)
{
    return xpc_heap_resize(memory, size);
}

void
libc_free(void *memory)
{
    xpc_heap_give(memory);
}

REPLACEABLE void *malloc(size_t size) __attribute__((alias("__libc_malloc")));
REPLACEABLE void free(void *memory) __attribute__((alias("__libc_free")));
REPLACEABLE void *realloc(void *memory, size_t size)
    __attribute__((alias("__libc_realloc")));

/* A program may bring only malloc and free, and its free gets this memory. */
REPLACEABLE __attribute__((no_builtin)) void *
calloc(size_t count, size_t size)
{
    void *(*const volatile chosen)(size_t) = malloc;
    if (chosen == libc_malloc)
        return libc_calloc(count, size);
    void *const memory = chosen(product(count, size));
    return memory ? memset(memory, 0, count * size) : NULL;
}

REPLACEABLE void *
aligned_alloc(size_t alignment, size_t size)
{
    if (alignment & (alignment - 1)) {
        errno = EINVAL;
        return NULL;
    }
    return xpc_heap_take(
        size, alignment < XPC_HEAP_ALIGNMENT ? XPC_HEAP_ALIGNMENT : alignment);
}

REPLACEABLE size_t
malloc_usable_size(void *memory)
{
    return xpc_heap_room(memory);
}
