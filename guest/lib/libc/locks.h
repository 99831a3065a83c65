/*
 * The locks under the C library's and the program's. musl skips its own until
 * there is a second thread, and knows a holder by its thread-local storage.
 * These are always taken, and their holder is a thread, or else the calls that
 * run in one place of a server: an XPC context, a SkyBridge connection, or a
 * dIPC visitor. When the kernel cuts one of those short it takes the holder's
 * number away, and a lock with that number passes to whoever wants it next.
 */

#ifndef XPC_LIB_LIBC_LOCKS_H
#define XPC_LIB_LIBC_LOCKS_H

#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

#include "xpc/isa.h"

/* The contexts of one entry. */
struct xpc_contexts
{
    /* Stacks of XPC_STACK_BYTES, each aligned to that. */
    uintptr_t first_stack, count;
    /* The lock word of each, XPC_LOCK_STRIDE apart. */
    void *calls;
};

/* Before the entry is called. They stay for good. */
void xpc_note_contexts(struct xpc_contexts contexts);

/* Of a thread's holder from its thread pointer, for dIPC's callees. */
long xpc_holder_offset(void);
/*
 * For a thread whose dIPC visitor has ended. Gives whether its storage may be
 * unmapped, which it may not while another thread is looking at the holder.
 */
int xpc_retire_holder(void);

/*
 * A lock is 0 while it is free. Otherwise it has its holder's number, and
 * perhaps XPC_LOCK_WAITERS. A negative word is no lock, and nobody has it.
 */
/* In the number of a holder that can be cut short. */
#define XPC_HOLDER_CALL (1 << 29)
/* In every number in a lock that processes share. */
#define XPC_HOLDER_SHARED (1 << 28)

/* On a lock of shared_locks.h. */
struct xpc_claim
{
    struct xpc_claim *next;
    /* Null while it is spare. */
    _Atomic int *volatile lock;
    uint64_t alias;
};

struct xpc_holder
{
    /* 0 before its first lock, or XPC_HOLDER_VOID. */
    _Atomic int number;
    /* Its number in the locks of shared_locks.h, once it has had one. */
    int alias;
    struct xpc_claim *_Atomic claims;
    /* Some of its locks may be those of an inner call that was cut short. */
    _Atomic int heir;
    int listed;
};

struct xpc_holder *xpc_this_holder(void);
/* Its number. */
int xpc_holder(void);

/* It is never given back. */
void *xpc_lock_memory(size_t size);

static inline int
xpc_holder_of(_Atomic int *lock)
{
    return atomic_load_explicit(lock, memory_order_relaxed) &
           ~XPC_LOCK_WAITERS;
}

enum xpc_locking
{
    XPC_LOCK_BUSY,
    XPC_LOCK_HELD, /* already, by this holder */
    XPC_LOCK_TAKEN,
    XPC_LOCK_INHERITED /* taken, from a holder that is gone */
};

static inline int
xpc_taken(enum xpc_locking locking)
{
    return locking >= XPC_LOCK_TAKEN;
}

enum xpc_locking xpc_try_lock(_Atomic int *lock, int holder);
/*
 * Returns 0 when it is worth another try. Otherwise the deadline, which may be
 * null and is on CLOCK_REALTIME, gives ETIMEDOUT or EINVAL.
 */
int xpc_await_lock(_Atomic int *lock, const struct timespec *deadline);
/* Whether an heir has it already, and so goes on as if it had inherited it. */
int xpc_left_behind(_Atomic int *lock);
enum xpc_locking xpc_lock(_Atomic int *lock);
void xpc_unlock(_Atomic int *lock);
/* Unlocks it, to a value other than 0. */
void xpc_leave_lock(_Atomic int *lock, int value);
/* Leaves it to be inherited. */
void xpc_abandon_lock(_Atomic int *lock);

#endif /* XPC_LIB_LIBC_LOCKS_H */
