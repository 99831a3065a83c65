/* SPDX-License-Identifier: GPL-2.0 */
/* dIPC across processes: what its files offer each other. */
#ifndef XPC_DRIVER_CODOMS_DIPC_H
#define XPC_DRIVER_CODOMS_DIPC_H

#include <mem/xpc_engine/units/codoms/proxies.h>

#include "units/codoms/codoms.h"

/* global.c */

/* It lasts from the exec of its first process until its last is released. */
extern struct dipc_global
{
    /* Its first domain holds the threads' blocks. Only proxies can reach it.
     */
    struct codoms_space space;
    /* The domain of split stacks. No APL names it. */
    u32 stacks;
    struct mm_struct *mm;
    /* The live processes, by their ids, which are not used twice. */
    struct xarray members;
    u64 generation;
} dipc_global;

/* Gives a process its block and its id. */
long dipc_admit(struct xpc_process *process);
/* Unmaps that block. True if it was the last, and dipc_close() is to follow.
 */
bool dipc_dismiss(struct xpc_process *dead);
void dipc_close(void);
/* These two are about the kernel's block, and give 0 if it is full. */
u64 dipc_find_room(u64 size);
/* With no @pages, the memory is anonymous. */
u64 dipc_map(u64 address, u64 size, void *pages, u64 attributes);
void dipc_unmap(u64 address, u64 size);

/* NULL if it has died. It needs no lock, if interrupts are off. */
static inline struct xpc_process *
dipc_member(u64 id)
{
    return xa_load(&dipc_global.members, id);
}

static inline bool
dipc_in_kernel_block(u64 address)
{
    return address - XPC_GLOBAL_WINDOW < XPC_BLOCK_BYTES;
}

/* proxies.c */

/* Returns their number. */
long dipc_export(struct xpc_process *process, u32 tag, u64 count,
                 void __user *descriptors);
/* Returns the tag of their domain. */
long dipc_make_proxies(struct xpc_process *caller, u32 entries, u64 count,
                       void __user *descriptors);
long dipc_admit_caller(u32 caller, u32 domain);
/* The one whose code has an address, or NULL. It needs no lock. */
const struct dipc_proxy *dipc_proxy_at(u64 address);
void dipc_free_proxies(void);

/* control.c: a thread's block and its kernel control stack. */

/* A visit, as the kernel keeps it. */
struct dipc_stay
{
    struct list_head link;
    struct dipc_visit *visit;
    u64 address;
    u32 process;
    pid_t tid;
};

#define DIPC_ADDRESS(thread, member)        \
    ((thread)->regs[XPC_REG_THREAD_BLOCK] + \
     offsetof(struct dipc_block, member))

static inline u64
dipc_frame_address(const struct xpc_thread *thread, u64 depth)
{
    return DIPC_ADDRESS(thread, frames) + depth * sizeof(struct dipc_frame);
}

static inline u64
dipc_depth(const struct xpc_thread *thread)
{
    const struct dipc_block *block = thread->codoms.block;

    return block ? (block->kcs_top - dipc_frame_address(thread, 0)) /
                       sizeof(struct dipc_frame)
                 : 0;
}

/* Its block is not whole while a proxy runs. */
static inline bool
dipc_passing(const struct xpc_thread *thread)
{
    return thread->codoms.block && dipc_in_kernel_block(instruction_pointer(
                                       task_pt_regs(thread->task)));
}

/* Whether the process that it is in has died. */
static inline bool
dipc_lost(const struct xpc_thread *thread)
{
    return thread->codoms.block && !dipc_member(thread->codoms.block->process);
}

/* Of the call at a depth, from 1. */
static inline const struct dipc_proxy *
dipc_proxy_of(const struct xpc_thread *thread, u64 depth)
{
    return dipc_proxy_at(thread->codoms.block->frames[depth].proxy);
}

/* The depth of its outermost call. */
static inline u64
dipc_first(const struct xpc_thread *thread)
{
    return thread->codoms.floor ?: 1;
}

long dipc_provision(struct xpc_thread *thread);
/* It is at home again, with no call open and only its stack's capability. */
void dipc_reset(struct xpc_thread *thread);
void dipc_free_block(struct xpc_thread *thread);
/* The first call above @depth that leaves a process, or NULL. */
const struct dipc_frame *dipc_crossing(const struct xpc_thread *thread,
                                       u64 depth);
long dipc_add_stay(struct xpc_thread *thread, const struct dipc_proxy *proxy,
                   u64 thread_pointer, pid_t tid);
/* Any in that process, or NULL. It needs no lock. */
struct dipc_stay *dipc_stay_in(const struct xpc_thread *thread, u64 process);
void dipc_free_stay(struct dipc_stay *stay);
/* Makes the block's tables say what the list of stays does. */
void dipc_index(struct xpc_thread *thread);
/* Its own or a guest's, or false if it has none there yet. */
bool dipc_thread_pointer_in(const struct xpc_thread *thread, u64 process,
                            u64 *pointer);

/* locks.c */

void dipc_void_holder(struct xpc_process *process, u64 thread_pointer);
/* Those of the call at @depth, which is the innermost. */
void dipc_release_locks(struct xpc_thread *thread, u64 depth);
/* At a trap in a proxy. True if it was only the end of a call with an heir. */
bool dipc_end_heir(struct xpc_thread *thread);

/* guests.c */

/* A thread that lends another its thread-local storage and its id. */
struct dipc_guest
{
    /* What it is to go on from, if it is to take over a call. */
    struct xpc_context context;
    u64 regs[XPC_ALL_REGS], floor;
    u64 kcs_top, process, owner, dcs_next;
    struct list_head stays;

    /* NULL once that has no more use for it. */
    struct xpc_thread *visitor;
    bool spare;
    u64 thread_pointer;
    struct pt_regs own;
};

struct xpc_thread *dipc_guest_for(const struct xpc_thread *visitor,
                                  u64 process, bool spare);
/* XPC_OK once there is one. */
long dipc_await_guest(struct xpc_thread *thread, u64 process, bool spare);
long dipc_manage(struct xpc_thread *manager, bool failed);
/* XPC_OK once the visitor has gone, or has left it a call. */
long dipc_lend_identity(struct xpc_thread *thread);
/* A proxy's cold path: the thread is new there, or has no room. */
long dipc_begin_visit(struct xpc_thread *thread);
/* Frees its stays and its guests, and its own record as a guest. */
void dipc_leave_all(struct xpc_thread *thread);

/* unwind.c */

/* It goes back through the proxy of its innermost call, with zeros. */
void dipc_leave_call(struct xpc_thread *thread, long status);
/* The same, and gives up that call's locks. */
void dipc_fail_call(struct xpc_thread *thread, long status);
void dipc_abandon_calls(struct xpc_thread *thread);

/* split.c */

long dipc_limit_call(struct xpc_thread *thread, u64 cycles, u64 proxy);
/* The call after the first @depth goes on in another thread. */
void dipc_split(struct xpc_thread *thread, u64 depth);
long dipc_take_over(struct xpc_thread *thread);

#endif /* XPC_DRIVER_CODOMS_DIPC_H */
