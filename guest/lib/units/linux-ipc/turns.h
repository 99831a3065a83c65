/*
 * A futex says whose turn it is, and neither side spins. `scope` is
 * FUTEX_PRIVATE_FLAG if the two are in one process, and else 0.
 */

#ifndef XPC_LIB_LINUX_TURNS_H
#define XPC_LIB_LINUX_TURNS_H

#include <linux/futex.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

enum turn
{
    CALLER,
    SERVER
};

/* Returns whether the other side was asleep. */
static inline __attribute__((always_inline)) long
turn_give(atomic_int *turn, int scope, enum turn to)
{
    atomic_store_explicit(turn, to, memory_order_release);
    return syscall(SYS_futex, turn, FUTEX_WAKE | scope, 1);
}

static inline __attribute__((always_inline)) void
turn_await(atomic_int *turn, int scope, enum turn own)
{
    while (atomic_load_explicit(turn, memory_order_acquire) != (int)own)
        syscall(SYS_futex, turn, FUTEX_WAIT | scope, !own, NULL);
}

/*
 * On two cores, once both sides are awake, each finds its turn as it returns
 * from waking the other, and neither sleeps again. That is polling. So the
 * caller then lets the server fall asleep: moving the sleepers to where they
 * are counts them.
 */
static inline __attribute__((always_inline)) void
turn_call(atomic_int *turn, int scope, int cross_core)
{
    const long slept = turn_give(turn, scope, SERVER);
    turn_await(turn, scope, CALLER);
    while (!slept && cross_core &&
           !syscall(SYS_futex, turn, FUTEX_CMP_REQUEUE | scope, 0, 1L, turn,
                    CALLER))
        sched_yield();
}

#endif /* XPC_LIB_LINUX_TURNS_H */
