/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Processes and threads. Throughout the driver, unless a function says
 * otherwise, its caller holds xpc_lock(), and a long is an XPC_E code or a
 * result.
 */
#ifndef XPC_DRIVER_CORE_OBJECTS_H
#define XPC_DRIVER_CORE_OBJECTS_H

#include <linux/hrtimer.h>
#include <linux/list.h>
#include <linux/mm.h>
#include <linux/ptrace.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/xarray.h>
#include <linux/xpc.h>

#include <mem/xpc_engine/core/policy.h>

#include "core/engine.h"
#include "units/list.h"

#define XPC_ID(name) XPC_UNIT_##name,
#define XPC_STATE(name, of) struct name##_##of##_state name;

/* A process begins with unit 0. */
enum xpc_unit_id
{
    XPC_UNITS(XPC_ID)
};

/* libxpc's struct of the same name. */
struct xpc_fault
{
    u64 cause, pc, detail, process;
};

/* A thread group that has made a kernel call. */
struct xpc_process
{
    struct list_head link;
    unsigned int refs;
    /* How many of those are of threads that its death found inside. */
    unsigned int stranded;
    bool dead;
    /* Its number in the job, or negative while nobody has asked. */
    long place;
    struct task_struct *leader;
    struct mm_struct *mm;
    /* Its own addresses. If those are not all, its own vDSO among them. */
    u64 start, end;
    void *vdso;

    /* Set once one of its threads has used the engine. */
    u64 root;
    /* And these once it can be called: what a visiting thread works with. */
    struct files_struct *files;
    struct fs_struct *fs;

    /* The cycles that its calls may run past a time-out. */
    u64 grace;
    enum xpc_unit_id unit;
    XPC_UNITS(XPC_STATE, process)

    /* The last fault, which is reported if its signal ends the process. */
    struct xpc_fault fault;
    int fault_signal;
    struct rcu_head rcu;
};

/* A place in a call chain: a depth, and the process that runs there. */
struct xpc_level
{
    u64 depth;
    /* Only to compare. */
    const struct xpc_process *process;
};

/* What a thread that uses the engine needs beside its task_struct. */
struct xpc_thread
{
    struct task_struct *task;
    struct list_head link;
    /*
     * Current while the thread is off its core, or holds the lock. Those that
     * the hook `trapped` reads are current whenever it is in the kernel.
     */
    u64 regs[XPC_ALL_REGS];
    bool holds_lock;
    /* Its process's, by the time that it next runs. */
    enum xpc_unit_id unit;
    XPC_UNITS(XPC_STATE, thread)

    /* Its own process, and the one whose resources it now has. */
    struct xpc_process *home, *in;
    /* @in has died, and the thread holds a reference until it is out. */
    bool stranded;
    /* Its own resources, while it has another's. */
    struct mm_struct *mm;
    struct files_struct *files;
    struct fs_struct *fs;
    const struct cred *cred;

    struct list_head catchers, deadlines;
    unsigned int catcher_count;
    struct hrtimer timer;
    /* When a call that has outlived @home is cut short, or 0. */
    ktime_t last_moment;
    /* Signals wait, and nothing will trap when they no longer must. */
    bool polls;

    /* A signal that the thread has caused, for xpc_get_signal(). */
    struct
    {
        struct kernel_siginfo info;
        struct xpc_fault fault;
        bool pending, forced, fatal;
    } raised;
};

/* An answer that means "ask again when something has been announced". */
#define XPC_WAIT LONG_MIN
/* And one that means that the call has set all of the thread's registers. */
#define XPC_ANSWERED (LONG_MIN + 1)

static inline bool
xpc_owns(const struct xpc_process *process, u64 address, u64 size)
{
    return address >= process->start && address < process->end &&
           size <= process->end - address;
}

#endif /* XPC_DRIVER_CORE_OBJECTS_H */
