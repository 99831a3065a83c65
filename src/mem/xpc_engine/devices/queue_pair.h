/*
 * A network card with one queue pair, looped back to itself, and its driver.
 * The same driver runs in a program and in Linux, so this is freestanding C
 * that is also C++. See docs/applications.md.
 */

#ifndef XPC_DEVICES_QUEUE_PAIR_H
#define XPC_DEVICES_QUEUE_PAIR_H

#include "mem/xpc_engine/core/policy.h"

/* Linux's work item, with the physical address of a struct qp_memory, or 0. */
#define QP_TAG 0x5857

#define QP_DEVICE "xpc-nic"
/* On that device, it runs qp_operate in the kernel. */
#define QP_IOCTL 0x5101
#define QP_REGION_BYTES 0x20000
#define QP_DEPTH 64

/* NOLINTBEGIN(modernize-avoid-c-arrays) */

/* A part of the region. */
struct qp_work
{
    unsigned offset, length;
};

/* Its counts never wrap back, and each has a cache line to itself. */
struct qp_ring
{
    xpc_word produced, unused[7];
    xpc_word consumed, unused_too[7];
    struct qp_work entries[QP_DEPTH];
};

/* The count of sends produced is the doorbell. Only a receive completes. */
struct qp_queues
{
    struct qp_ring sends, receives, completions;
};

/* Messages lie in the region, which a program maps. Its driver maps the rest.
 */
struct qp_memory
{
    char region[QP_REGION_BYTES];
    struct qp_queues queues;
};

/* NOLINTEND(modernize-avoid-c-arrays) */

#define QP_POLL 0
#define QP_POST_SEND 1
#define QP_POST_RECEIVE 2

static inline long
qp_operation(long verb, long offset, long length)
{
    return verb | offset << 2 | length << 32;
}

static inline long
qp_post(struct qp_ring *ring, struct qp_work work)
{
    const xpc_word next = ring->produced;

    if (work.offset > QP_REGION_BYTES ||
        work.length > QP_REGION_BYTES - work.offset)
        return XPC_EINVAL;
    if (next - __atomic_load_n(&ring->consumed, __ATOMIC_RELAXED) >= QP_DEPTH)
        return XPC_ENOSPACE;
    ring->entries[next % QP_DEPTH] = work;
    __atomic_store_n(&ring->produced, next + 1, __ATOMIC_RELEASE);
    return XPC_OK;
}

/* The length of the next message that has come, or XPC_EBUSY if none has. */
static inline long
qp_poll(struct qp_ring *ring)
{
    const xpc_word next = ring->consumed;
    long length = 0;

    if (__atomic_load_n(&ring->produced, __ATOMIC_ACQUIRE) == next)
        return XPC_EBUSY;
    length = ring->entries[next % QP_DEPTH].length;
    __atomic_store_n(&ring->consumed, next + 1, __ATOMIC_RELEASE);
    return length;
}

static inline long
qp_operate(struct qp_queues *queues, xpc_word operation)
{
    const struct qp_work work = {(unsigned)operation >> 2,
                                 (unsigned)(operation >> 32)};

    switch (operation % 4) {
    case QP_POLL: return qp_poll(&queues->completions);
    case QP_POST_SEND: return qp_post(&queues->sends, work);
    case QP_POST_RECEIVE: return qp_post(&queues->receives, work);
    default: return XPC_EINVAL;
    }
}

#endif /* XPC_DEVICES_QUEUE_PAIR_H */
