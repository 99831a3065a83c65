#include "locks.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>

#include "heap.h"
#include "xpc/isa.h"
#include "xpc/measure.h"
#include "xpc/xpc.h"

#define SPINS 64
#define SECOND 1000000000
/* Nothing wakes a waiter when a call is cut short, so it looks this often. */
#define PATIENCE (SECOND / 1000)

_Static_assert(SKY_STACK_BYTES <= XPC_STACK_BYTES, "it would have two");

_Static_assert(offsetof(struct xpc_holder, claims) == XPC_HOLDER_CLAIMS &&
                   offsetof(struct xpc_holder, heir) == XPC_HOLDER_HEIR &&
                   (XPC_HOLDER_CALL | XPC_HOLDER_SHARED) == XPC_LOCK_ABANDONED,
               "the kernel has it otherwise");

/* The holder is second, since to the kernel an offset of 0 means none. */
static _Thread_local struct
{
    struct listed *place;
    struct xpc_holder holder;
} own;

/* Every holder that can be cut short, from its first lock on. */
static struct listed
{
    /* Null in a spare place. */
    struct xpc_holder *_Atomic holder;
    struct listed *next;
    atomic_int readers;
} *_Atomic listed;

/* The first is always looked at, so that one entry costs no more than none. */
static struct noted
{
    struct xpc_contexts contexts;
    struct noted *_Atomic next;
} noted;

void *
xpc_lock_memory(size_t size)
{
    void *const memory = xpc_heap_take(size, XPC_HEAP_ALIGNMENT);
    if (!memory)
        xpc_fail("no memory");
    return memory;
}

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
    struct noted *const more = xpc_lock_memory(sizeof(*more));
    more->contexts = contexts;
    struct noted *next = noted.next;
    do
        more->next = next;
    while (!atomic_compare_exchange_weak(&noted.next, &next, more));
}

long
xpc_holder_offset(void)
{
    return (char *)&own.holder - (char *)__builtin_thread_pointer();
}

static inline uintptr_t
choose(int first, uintptr_t one, uintptr_t other)
{
    return __builtin_unpredictable(first) ? one : other;
}

/* It takes no short cut, so that it costs every mechanism the same. */
static inline struct xpc_holder *
holder_on(uintptr_t stack)
{
    const uintptr_t span_number =
        (1UL << SKY_SPANS_SHIFT) - (1UL << SKY_SPAN_SHIFT);
    uintptr_t word = choose((stack & ~span_number) == SKY_SPANS,
                            stack + SKY_STACK_BYTES - SKY_FRAME_BYTES,
                            (uintptr_t)&own.holder - XPC_HOLDER_OFFSET);
    const struct noted *at = &noted;
    do {
        const uintptr_t place =
            (stack - at->contexts.first_stack) / XPC_STACK_BYTES;
        word = choose(place < at->contexts.count,
                      (uintptr_t)at->contexts.calls + place * XPC_LOCK_STRIDE,
                      word);
    } while ((at = atomic_load_explicit(&at->next, memory_order_consume)));
    return (struct xpc_holder *)(word + XPC_HOLDER_OFFSET);
}

static struct listed *
enlist(struct xpc_holder *holder)
{
    for (struct listed *at = listed; at; at = at->next) {
        struct xpc_holder *none = NULL;
        if (!at->holder && !at->readers &&
            atomic_compare_exchange_strong(&at->holder, &none, holder))
            return at;
    }
    struct listed *const more = xpc_lock_memory(sizeof(*more));
    *more = (struct listed){holder, listed, 0};
    while (!atomic_compare_exchange_weak(&listed, &more->next, more))
        ;
    return more;
}

int
xpc_retire_holder(void)
{
    own.holder.number = 0;
    if (!own.place)
        return 1;
    own.place->holder = NULL;
    return !own.place->readers;
}

__attribute__((noinline)) static int
renew(struct xpc_holder *holder)
{
    static atomic_uint numbers;
    const int number = (int)(numbers++ % (XPC_HOLDER_SHARED - 1)) + 1;
    if (holder == &own.holder && holder->number != XPC_HOLDER_VOID)
        return holder->number = number;
    holder->heir = 0;
    for (struct xpc_claim *claim = holder->claims; claim; claim = claim->next)
        claim->lock = NULL;
    if (!holder->listed) {
        struct listed *const place = enlist(holder);
        if (holder == &own.holder)
            own.place = place;
        holder->listed = 1;
    }
    return holder->number = XPC_HOLDER_CALL | number;
}

struct xpc_holder *
xpc_this_holder(void)
{
    return holder_on((uintptr_t)__builtin_frame_address(0) &
                     -(uintptr_t)XPC_STACK_BYTES);
}

int
xpc_holder(void)
{
    struct xpc_holder *const holder = xpc_this_holder();
    const int number =
        atomic_load_explicit(&holder->number, memory_order_relaxed);
    return number > 0 ? number : renew(holder);
}

static int
is_gone(int number)
{
    if (!(number & XPC_HOLDER_CALL))
        return 0;
    if (number & XPC_HOLDER_SHARED)
        return number == XPC_LOCK_ABANDONED;
    int found = 0;
    for (struct listed *at = listed; at && !found; at = at->next) {
        ++at->readers;
        const struct xpc_holder *const holder = at->holder;
        found = holder && holder->number == number;
        --at->readers;
    }
    return !found;
}

enum xpc_locking
xpc_try_lock(_Atomic int *lock, int holder)
{
    int seen = atomic_load_explicit(lock, memory_order_acquire);
    do {
        const int other = seen & ~XPC_LOCK_WAITERS;
        if (other == holder)
            return XPC_LOCK_HELD;
        if (other && !is_gone(other))
            return XPC_LOCK_BUSY;
    } while (!atomic_compare_exchange_strong_explicit(
        lock, &seen, holder | (seen & XPC_LOCK_WAITERS), memory_order_acquire,
        memory_order_acquire));
    return seen ? XPC_LOCK_INHERITED : XPC_LOCK_TAKEN;
}

static int
futex_scope(int seen)
{
    return seen & XPC_HOLDER_SHARED ? 0 : FUTEX_PRIVATE_FLAG;
}

/* Gives 0 and the time that is left, or the error. */
static int
time_until(const struct timespec *deadline, struct timespec *left)
{
    if (deadline->tv_nsec < 0 || deadline->tv_nsec >= SECOND)
        return EINVAL;
    clock_gettime(CLOCK_REALTIME, left);
    const int borrow = deadline->tv_nsec < left->tv_nsec;
    if (deadline->tv_sec < left->tv_sec + borrow)
        return ETIMEDOUT;
    left->tv_sec = deadline->tv_sec - left->tv_sec - borrow;
    left->tv_nsec = deadline->tv_nsec - left->tv_nsec + (borrow ? SECOND : 0);
    return 0;
}

int
xpc_await_lock(_Atomic int *lock, const struct timespec *deadline)
{
    struct timespec left = {0, PATIENCE};
    const int error = deadline ? time_until(deadline, &left) : 0;
    if (error)
        return error;
    int seen = *lock;
    for (int spins = SPINS; seen && spins; --spins)
        seen = atomic_load_explicit(lock, memory_order_relaxed);
    if (seen <= 0 ||
        !atomic_compare_exchange_strong(lock, &seen, seen | XPC_LOCK_WAITERS))
        return 0;

    /* A call, or a thread that may die with a shared mutex. */
    const int polls = (seen & ~XPC_LOCK_WAITERS) > XPC_HOLDER_SHARED;
    if (polls && (left.tv_sec || left.tv_nsec > PATIENCE))
        left = (struct timespec){0, PATIENCE};
    xpc_isa_system_call(SYS_futex, (long)lock, FUTEX_WAIT | futex_scope(seen),
                        seen | XPC_LOCK_WAITERS,
                        deadline || polls ? (long)&left : 0);
    return 0;
}

/* Only dIPC has heirs, and its holders are in thread-local storage. */
int
xpc_left_behind(_Atomic int *lock)
{
    const int holder = xpc_holder_of(lock);
    return own.holder.heir && holder &&
           (holder == own.holder.number || holder == own.holder.alias);
}

enum xpc_locking
xpc_lock(_Atomic int *lock)
{
    const int holder = xpc_holder();
    enum xpc_locking locking;
    while ((locking = xpc_try_lock(lock, holder)) == XPC_LOCK_BUSY)
        xpc_await_lock(lock, NULL);
    return locking;
}

/* It wakes every waiter, since any one of them may be cut short. */
void
xpc_leave_lock(_Atomic int *lock, int value)
{
    const int seen =
        atomic_exchange_explicit(lock, value, memory_order_release);
    if (seen & XPC_LOCK_WAITERS)
        xpc_isa_system_call(SYS_futex, (long)lock,
                            FUTEX_WAKE | futex_scope(seen), INT_MAX, 0);
}

void
xpc_unlock(_Atomic int *lock)
{
    xpc_leave_lock(lock, 0);
}

/* No holder has this number. */
void
xpc_abandon_lock(_Atomic int *lock)
{
    xpc_leave_lock(lock, XPC_HOLDER_CALL);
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
