#include "locks.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>

#include "heap.h"
#include "system_call.h"
#include "xpc/measure.h"
#include "xpc/xpc.h"

/* A held lock has a thread's number, or CALL and the number of a stack. */
#define WAITERS (1 << 30)
#define CALL (1 << 29)

#define SPINS 64
#define PATIENCE_NANOSECONDS 1000000

_Static_assert((1UL << 48) / XPC_STACK_BYTES <= CALL, "no room for a stack");
_Static_assert(SKY_STACK_BYTES <= XPC_STACK_BYTES, "it would have two");

/* The first is always looked at, so that one entry costs no more than none. */
static struct noted
{
    struct xpc_contexts contexts;
    struct noted *_Atomic next;
} noted;

void
xpc_note_contexts(struct xpc_contexts contexts)
{
    static atomic_flag any;
    if (!atomic_flag_test_and_set(&any)) {
        noted.contexts.first_stack = contexts.first_stack;
        noted.contexts.calls = contexts.calls;
        __atomic_store_n(&noted.contexts.count, contexts.count,
                         __ATOMIC_RELEASE);
        return;
    }
    struct noted *const more =
        xpc_heap_take(sizeof(*more), XPC_HEAP_ALIGNMENT);
    if (!more)
        xpc_fail("no memory");
    more->contexts = contexts;
    struct noted *next = noted.next;
    do
        more->next = next;
    while (!atomic_compare_exchange_weak(&noted.next, &next, more));
}

static inline int
is_skybridges(uintptr_t stack)
{
    const uintptr_t span_number =
        (1UL << SKY_SPANS_SHIFT) - (1UL << SKY_SPAN_SHIFT);
    return (stack & ~span_number) == SKY_SPANS;
}

static inline uintptr_t
number_in(const struct xpc_contexts *contexts, uintptr_t stack)
{
    return (stack - contexts->first_stack) / XPC_STACK_BYTES;
}

/* It takes no short cut, so that it costs every mechanism the same. */
static inline int
is_a_calls(uintptr_t stack)
{
    int found = is_skybridges(stack);
    const struct noted *at = &noted;
    do
        found |= number_in(&at->contexts, stack) < at->contexts.count;
    while ((at = atomic_load_explicit(&at->next, memory_order_consume)));
    return found;
}

static int
is_between_calls(uintptr_t stack)
{
    if (is_skybridges(stack))
        return !*(volatile uint64_t *)(stack + SKY_STACK_BYTES -
                                       SKY_FRAME_BYTES);
    const struct noted *at = &noted;
    while (number_in(&at->contexts, stack) >= at->contexts.count)
        at = at->next;
    const uintptr_t offset = number_in(&at->contexts, stack) * XPC_LOCK_STRIDE;
    return !*(const volatile uint64_t *)(at->contexts.calls + offset);
}

static inline int
holder(void)
{
    static atomic_uint threads;
    static _Thread_local int thread;
    const uintptr_t stack =
        (uintptr_t)__builtin_frame_address(0) / XPC_STACK_BYTES;
    if (is_a_calls(stack * XPC_STACK_BYTES))
        return CALL | (int)stack;
    if (!thread)
        thread = (int)(threads++ % (CALL - 1)) + 1;
    return thread;
}

enum xpc_locking
xpc_try_lock(_Atomic int *lock)
{
    const int self = holder();
    int seen = atomic_load_explicit(lock, memory_order_relaxed);
    if ((seen & ~WAITERS) == self)
        return XPC_LOCK_HELD;
    return !seen && atomic_compare_exchange_strong_explicit(
                        lock, &seen, self, memory_order_acquire,
                        memory_order_relaxed)
               ? XPC_LOCK_TAKEN
               : XPC_LOCK_BUSY;
}

static void
wake(_Atomic int *lock)
{
    system_call(SYS_futex, (long)lock, FUTEX_WAKE_PRIVATE, INT_MAX, 0);
}

/* Until the lock has been let go, or has stayed with one call for too long. */
__attribute__((noinline)) static void
wait_for(_Atomic int *lock)
{
    static const struct timespec patience = {0, PATIENCE_NANOSECONDS};
    int seen = *lock;
    for (int spins = SPINS; seen && spins; --spins)
        seen = atomic_load_explicit(lock, memory_order_relaxed);
    if (!seen || !atomic_compare_exchange_strong(lock, &seen, seen | WAITERS))
        return;
    seen |= WAITERS;

    /* Letting go wakes every waiter, so after a time-out nobody has. */
    const long result = system_call(SYS_futex, (long)lock, FUTEX_WAIT_PRIVATE,
                                    seen, seen & CALL ? (long)&patience : 0);
    const uintptr_t stack = (uintptr_t)(seen % CALL) * XPC_STACK_BYTES;
    if (result == -ETIMEDOUT && is_between_calls(stack) &&
        atomic_compare_exchange_strong(lock, &seen, 0))
        wake(lock);
}

enum xpc_locking
xpc_lock(_Atomic int *lock)
{
    enum xpc_locking locking;
    while ((locking = xpc_try_lock(lock)) == XPC_LOCK_BUSY)
        wait_for(lock);
    return locking;
}

void
xpc_unlock(_Atomic int *lock)
{
    if (atomic_exchange_explicit(lock, 0, memory_order_release) & WAITERS)
        wake(lock);
}

/* What musl holds around its own state, such as the time zone's. */
void libc_lock(_Atomic int *lock) __asm__("__lock");
void libc_unlock(_Atomic int *lock) __asm__("__unlock")
    __attribute__((alias("xpc_unlock")));

/* These never nest, so one that is held was left by an unwound call. */
void
libc_lock(_Atomic int *lock)
{
    xpc_lock(lock);
}
