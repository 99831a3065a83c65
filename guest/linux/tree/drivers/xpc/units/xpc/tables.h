/* SPDX-License-Identifier: GPL-2.0 */
/* The tables that the engine reads, and a thread's view of them. */
#ifndef XPC_DRIVER_XPC_TABLES_H
#define XPC_DRIVER_XPC_TABLES_H

#include <linux/types.h>

#include <mem/xpc_engine/units/xpc/abi.h>

#include "core/objects.h"

#ifdef CONFIG_RISCV /* above XPC_SV39_GLOBAL_WINDOW */
#undef XPC_RELAY_WINDOW
#define XPC_RELAY_WINDOW 0x1900000000
#undef XPC_RELAY_WINDOW_BYTES
#define XPC_RELAY_WINDOW_BYTES 0x1000000000
#endif

/* Only now, since its rules go by the window. */
#include <mem/xpc_engine/units/xpc/policy.h>

/* The three words of relay-seg. */
struct xpc_relay
{
    u64 virt, phys, length_and_rights;
};

struct xpc_slot
{
    struct xpc_relay relay;
    u64 padding;
};

struct xpc_record
{
    struct xpc_relay relay;
    u32 mask_offset, mask_length;
    /* The driver makes this 0 when the caller dies. */
    u64 cap;
    u64 stack_pointer, root, pc, seg_list, thread_pointer;
};

struct xpc_entry
{
    u64 cap, cookie, root, pc, seg_list, thread_pointer, padding[2];
};

static_assert(sizeof(struct xpc_slot) == XPC_SLOT_BYTES);
static_assert(sizeof(struct xpc_entry) == XPC_ENTRY_BYTES);
static_assert(offsetof(struct xpc_entry, thread_pointer) ==
              XPC_ENTRY_THREAD_POINTER);
static_assert(sizeof(struct xpc_record) == XPC_LINK_BYTES);
static_assert(offsetof(struct xpc_record, cap) == XPC_LINK_CAP);

/* The paper's runtime state. Its identity is its table's physical address. */
struct xpc_runtime
{
    struct xpc_process *process;
    struct list_head link;
    struct hlist_node hashed;
    struct xarray rights;
    /* The thread-local storage of calls into it, and whose that is. */
    u64 thread_pointer;
    pid_t tid;
    bool handles_calls;
    u64 table[] __aligned(64);
};

static inline u64
xpc_identity(const struct xpc_runtime *runtime)
{
    return __pa(runtime->table);
}

/* Only for a value from the engine. One from a program needs a look-up. */
static inline struct xpc_runtime *
xpc_runtime_at(u64 cap)
{
    return __va((cap & ~(u64)XPC_VALID) - offsetof(struct xpc_runtime, table));
}

/* Only xcall changes the runtime state along with the process. */
static inline struct xpc_runtime *
xpc_self(const struct xpc_thread *thread)
{
    struct xpc_runtime *runtime = xpc_runtime_at(thread->regs[XPC_REG_CAP]);

    return runtime->process == thread->in ? runtime : thread->in->xpc.main;
}

static inline bool
xpc_linked(const struct xpc_thread *thread)
{
    return thread->regs[XPC_REG_LINK] != thread->regs[XPC_REG_LINK_BASE];
}

static inline u64
xpc_link_depth(const struct xpc_thread *thread)
{
    return (thread->regs[XPC_REG_LINK] - thread->regs[XPC_REG_LINK_BASE]) /
           XPC_LINK_BYTES;
}

static inline struct xpc_record *
xpc_top_record(const struct xpc_thread *thread)
{
    return __va(thread->regs[XPC_REG_LINK] - XPC_LINK_BYTES);
}

#define xpc_for_each_record(record, thread)                  \
    for ((record) = __va((thread)->regs[XPC_REG_LINK_BASE]); \
         (void *)(record) < __va((thread)->regs[XPC_REG_LINK]); (record)++)

#endif /* XPC_DRIVER_XPC_TABLES_H */
