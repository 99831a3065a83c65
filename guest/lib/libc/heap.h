/*
 * The allocator behind malloc. It takes the same path under every mechanism:
 * it uses no thread-local storage, which overlapping handlers share, and does
 * not ask whether there are threads. Nor does it ever wait, so it survives a
 * fork, a signal handler, and a call that is unwound inside it.
 */

#ifndef XPC_LIB_LIBC_HEAP_H
#define XPC_LIB_LIBC_HEAP_H

#include <stddef.h>

#define XPC_HEAP_ALIGNMENT 16

/* These three give NULL and set errno if there is no memory. */
void *xpc_heap_take(size_t size, size_t alignment);
void *xpc_heap_take_zeroed(size_t size);
void *xpc_heap_resize(void *memory, size_t size);

void xpc_heap_give(void *memory);
size_t xpc_heap_room(const void *memory);

#endif /* XPC_LIB_LIBC_HEAP_H */
