/*
 * The C library's locks. musl skips its own until there is a second thread,
 * and knows a holder by its thread-local storage. These are always taken, and
 * their holder is a thread, or else one open call of an XPC or SkyBridge
 * server. A lock whose call has been unwound passes to whoever wants it next.
 */

#ifndef XPC_LIB_LIBC_LOCKS_H
#define XPC_LIB_LIBC_LOCKS_H

#include <stdint.h>

/* The contexts of one entry. */
struct xpc_contexts
{
    /* Stacks of XPC_STACK_BYTES, each aligned to that. */
    uintptr_t first_stack, count;
    /* A word for each, XPC_LOCK_STRIDE apart, which is 0 between calls. */
    const volatile void *calls;
};

/* Before the entry is called. They stay for good. */
void xpc_note_contexts(struct xpc_contexts contexts);

enum xpc_locking
{
    XPC_LOCK_BUSY,
    XPC_LOCK_TAKEN,
    XPC_LOCK_HELD /* already, by this holder */
};

/* A lock is 0 while it is free, and never negative. */
enum xpc_locking xpc_try_lock(_Atomic int *lock);
enum xpc_locking xpc_lock(_Atomic int *lock);
void xpc_unlock(_Atomic int *lock);

#endif /* XPC_LIB_LIBC_LOCKS_H */
