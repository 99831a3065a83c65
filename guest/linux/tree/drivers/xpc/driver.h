/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The driver's objects, and what its files offer each other. Unless a function
 * says otherwise, its caller holds xpc_lock(), and it returns an XPC_E code.
 */
#ifndef XPC_DRIVER_H
#define XPC_DRIVER_H

#include <linux/hrtimer.h>
#include <linux/list.h>
#include <linux/mm.h>
#include <linux/ptrace.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/xarray.h>
#include <linux/xpc.h>

#include "engine.h"
#include "skybridge/hooks.h"

/* libxpc's struct of the same name. */
struct xpc_fault
{
    u64 cause, pc, detail, process;
};

/* A process uses one kind of hardware. Any may begin with XPC's. */
enum xpc_kind
{
    XPC_KIND_PLAIN,
    XPC_KIND_DOMAINS,
    XPC_KIND_SKYBRIDGE
};

/* A thread group that has made a kernel call. */
struct xpc_process
{
    struct list_head link;
    unsigned int refs;
    bool dead;
    /* Its number in the job, or negative while nobody has asked. */
    long place;
    struct task_struct *leader;
    struct mm_struct *mm;

    /* These two are set once one of its threads has used the engine. */
    u64 root;
    struct xpc_slot *slots;
    /* And these once it has an entry: what a visiting thread works with. */
    struct files_struct *files;
    struct fs_struct *fs;

    struct xpc_runtime *main;
    struct list_head runtimes, lock_words;
    /* The cycles that its calls may run past a time-out. */
    u64 grace;
    /* The word that is set once it has looked for a segment and found none. */
    u64 missed_segment;
    enum xpc_kind kind;
    struct codoms_space *domains;
    struct sky_member *sky;

    /* The last fault, which is reported if its signal ends the process. */
    struct xpc_fault fault;
    int fault_signal;
    struct rcu_head rcu;
};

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

/* A place in a call chain: a depth, and the process that runs there. */
struct xpc_level
{
    u64 depth;
    /* Only to compare. */
    const struct xpc_process *process;
};

#define CODOMS_MAX_SLOTS 256

/* The domains in an APL cache, and the slot that is replaced next. */
struct codoms_cache
{
    u16 tags[CODOMS_MAX_SLOTS];
    unsigned int victim;
};

/* What the paper's scheduling state needs beside a task_struct. */
struct xpc_thread
{
    struct task_struct *task;
    struct list_head link;
    /*
     * Current while the thread is off its core, or holds the lock. The cap
     * and link registers are current whenever it is in the kernel.
     */
    u64 regs[XPC_ALL_REGS];
    bool holds_lock;
    /* Its process's, by the time that it next runs. */
    enum xpc_kind kind;
    /* Its open calls of SkyBridge's, as of when it last took the lock. */
    u64 depth;
    /* A transfer between domains that a signal came into. */
    u64 arriving, from;
    struct codoms_cache apl;
    struct xpc_runtime *own;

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

static inline bool
xpc_bridged(const struct xpc_thread *thread)
{
    return IS_ENABLED(CONFIG_X86) && thread->kind == XPC_KIND_SKYBRIDGE;
}

/* Only xcall changes the runtime state along with the process. */
static inline struct xpc_runtime *
xpc_self(const struct xpc_thread *thread)
{
    struct xpc_runtime *runtime = xpc_runtime_at(thread->regs[XPC_REG_CAP]);

    return runtime->process == thread->in ? runtime : thread->in->main;
}

static inline bool
xpc_in_call(const struct xpc_thread *thread)
{
    if (xpc_bridged(thread))
        return sky_away(thread);
    return thread->regs[XPC_REG_LINK] != thread->regs[XPC_REG_LINK_BASE];
}

static inline struct xpc_level
xpc_level_of(const struct xpc_thread *thread)
{
    u64 depth =
        (thread->regs[XPC_REG_LINK] - thread->regs[XPC_REG_LINK_BASE]) /
        XPC_LINK_BYTES;

    if (xpc_bridged(thread) && sky_away(thread))
        depth = thread->depth;
    return (struct xpc_level){depth, thread->in};
}

#define xpc_for_each_record(record, thread)                  \
    for ((record) = __va((thread)->regs[XPC_REG_LINK_BASE]); \
         (void *)(record) < __va((thread)->regs[XPC_REG_LINK]); (record)++)

/* A kernel call's answer, for "ask again when something has been announced".
 */
#define XPC_WAIT LONG_MIN

/* main.c */

extern bool xpc_present;

enum xpc_count
{
    XPC_OBJECTS,
    XPC_PAGES,
    XPC_VISITS,
    XPC_SWITCHES_IN_CALLS,
    XPC_UNWOUND,
    XPC_APL_REFILLS,
    XPC_COUNTS
};

/* For /proc/xpc. It needs no lock. */
void xpc_count(enum xpc_count which, long change);

/* arm64.c and x86.c */

bool xpc_arch_probe(void);
/* What xcall is to load for an address space, or 0. It lasts until put. */
u64 xpc_arch_get_root(struct mm_struct *mm);
void xpc_arch_put_root(struct mm_struct *mm);
/* Tell Linux of whatever else an xcall may have changed. */
void xpc_arch_entered(void);
void xpc_arch_set_thread_pointer(u64 value);
void xpc_arch_clear_registers(struct pt_regs *regs);
/* And the floating-point modes become the defaults. */
void xpc_arch_clear_vectors(void);
bool xpc_arch_stepping(const struct pt_regs *regs);
void xpc_arch_restore_registers(struct pt_regs *regs,
                                const struct pt_regs *saved);
void xpc_arch_set_call_status(struct pt_regs *regs, long status);
/* The XPC_FAULT_ behind the SIGSEGV or SIGBUS that is being raised. */
unsigned int xpc_arch_access_cause(void);
bool xpc_arch_fixup_exception(struct pt_regs *regs);
long xpc_arch_sigreturn(struct pt_regs *regs);

/* host.c */

/* Whether the machine is gem5. On any other, m5ops are undefined. */
extern bool xpc_on_gem5;

void xpc_host_marks(u64 begin, u64 end);
void xpc_host_eptp_load(bool evicts);
/* One of XPC_REQUEST_... The host has dealt with it by the return. */
void xpc_host_request(u64 request);
size_t xpc_host_read(void *buffer, size_t length);
void xpc_host_write(const void *data, size_t length, u64 offset);

/* memory.c. All of it is zeroed, and none needs the lock. */

void *xpc_alloc(size_t size);
void xpc_free(const void *object);
void *xpc_alloc_pages(size_t size);
void xpc_free_pages(void *block, size_t size);

/* lock.c */

void xpc_lock(void);
void xpc_unlock(void);
/* Runs @work with every other thread off its core. It must not sleep. */
int xpc_stopped(int (*work)(void *), void *data);
void xpc_announce(void);
/* Gives up the lock for a while. False if a signal has come instead. */
bool xpc_await_news(void);

/* process.c */

extern struct list_head xpc_processes;

/* The current task's, made if need be. An ERR_PTR holds an XPC_E code. */
struct xpc_process *xpc_own_process(void);
long xpc_process_engage(struct xpc_process *process);
long xpc_process_lend(struct xpc_process *process);
/* Each of its threads conforms before it next runs. */
long xpc_process_convert(struct xpc_process *process, enum xpc_kind kind);
/* Both take a status as wait() gives it. The second is for its own threads. */
void xpc_process_kill(struct xpc_process *process, int status);
void xpc_process_end(struct xpc_process *process, int status);
void xpc_process_put(struct xpc_process *process);
void xpc_take_released(struct list_head *released);
/* Without the lock. */
void xpc_free_released(struct list_head *released);

/* job.c */

long xpc_job_begin(u64 size);
void xpc_job_claim(struct xpc_process *process, u64 place);
long xpc_job_place(struct xpc_process *process);
void xpc_job_leave(struct xpc_process *process, int status);
long xpc_job_main_thread(u64 place);
long xpc_job_kill(u64 place);
long xpc_job_collect(void __user *to);

/* preempt.c */

void xpc_preempt_every(u64 nanoseconds);

/* random.c */

void xpc_random_reset(void);

/* thread.c */

extern struct list_head xpc_threads;

/* Gives the current task its engine state, unless it has that. */
long xpc_thread_enrol(void);
/* The same, and with the registers that its process's kind needs. */
long xpc_thread_conform(void);
void xpc_thread_save(struct xpc_thread *thread);
void xpc_thread_load(const struct xpc_thread *thread);

/* visit.c */

/* For the current thread, with interrupts off. */
void xpc_visit(struct xpc_thread *thread, struct xpc_process *process);
/* The kernel has itself moved the current thread, and set its registers. */
void xpc_arrive(struct xpc_thread *thread, struct xpc_process *process);

/* runtime.c */

struct xpc_runtime *xpc_runtime_create(struct xpc_process *process);
struct xpc_runtime *xpc_runtime_main(struct xpc_process *process);
struct xpc_runtime *xpc_runtime_find(u64 identity);
bool xpc_runtime_alive(const struct xpc_runtime *runtime);
/* Takes its rights and its entries. A call may still be running in it. */
void xpc_runtime_drop(struct xpc_runtime *runtime);
void xpc_runtime_free(struct xpc_runtime *runtime);
unsigned long xpc_rights(struct xpc_runtime *runtime, u64 id);
long xpc_set_rights(struct xpc_runtime *runtime, u64 id, unsigned long rights);
void xpc_clear_rights(u64 id);
/* Drop a line from every engine cache, by the next xpc_finish_evictions(). */
void xpc_evict(u64 id, u64 identity);
void xpc_finish_evictions(void);

/* entry.c */

extern struct xpc_entry *xpc_table;
extern u64 xpc_table_size;

long xpc_entries_init(void);
void xpc_entries_reset(void);
long xpc_entry_add(struct xpc_runtime *by, u64 handler, u64 pc, u64 cookie);
long xpc_entry_remove(struct xpc_process *by, u64 id);
void xpc_entries_orphan(struct xpc_runtime *handler);
bool xpc_entry_orphaned(u64 id);
long xpc_entry_publish(struct xpc_runtime *by, const char __user *name, u64 id,
                       bool open);
long xpc_entry_lookup(struct xpc_runtime *by, const char __user *name,
                      bool acquire);
long xpc_entry_grant(struct xpc_runtime *by, u64 to, u64 id, u64 rights);
long xpc_entry_revoke(struct xpc_runtime *by, u64 from, u64 id, u64 rights);

/* names.c */

enum xpc_names
{
    XPC_NAMES_ENTRIES,
    XPC_NAMES_SERVERS
};

long xpc_name_add(enum xpc_names kind, const char __user *text, u64 id,
                  bool open);
/* Returns the id, or XPC_WAIT. */
long xpc_name_find(enum xpc_names kind, const char __user *text, bool *open);
void xpc_names_drop(enum xpc_names kind, u64 id);

/* segment.c */

void xpc_segments_reset(void);
struct xpc_relay xpc_active_relay(const struct xpc_thread *thread);
void xpc_install_relay(struct xpc_thread *thread, struct xpc_relay relay);
long xpc_segment_alloc(struct xpc_thread *thread, u64 size, long slot);
long xpc_segment_free(struct xpc_thread *thread, u64 address);
long xpc_segment_protect(struct xpc_thread *thread, u64 rights);
long xpc_segment_slot(struct xpc_process *process, u64 address);
/* The thread is losing its active segment. xpc_segments_settle() follows. */
void xpc_segment_drop(struct xpc_thread *thread);
void xpc_segments_settle(struct xpc_thread *thread);
void xpc_segments_disown(struct xpc_process *dead);

/* chain.c */

long xpc_add_lock_words(struct xpc_process *process, u64 first, u64 count);
void xpc_free_lock_words(struct xpc_process *process);
void xpc_cut_out(struct xpc_process *dead);
/* Fails the current thread's calls, back to a live caller at @depth or less.
 */
void xpc_unwind(struct xpc_thread *thread, long status, u64 depth);
/* Makes the xret that ends the outermost call fault. */
void xpc_trap_return(struct xpc_thread *thread);
/* For an invalid linkage. False if that was the program's own doing. */
bool xpc_finish_return(struct xpc_thread *thread);
bool xpc_level_open(const struct xpc_thread *thread, struct xpc_level level);
/* The longest of those that are called from @depth on. */
u64 xpc_grace_above(const struct xpc_thread *thread, u64 depth);

/* fault.c */

/* Fails the xcall that has faulted. */
void xpc_skip_call(struct pt_regs *regs, long status);

/* blame.c */

/* Whether a callee's fault comes of what its caller has handed it. */
bool xpc_blames_caller(struct xpc_thread *thread,
                       const struct xpc_fault *fault);

/* deadline.c */

void xpc_deadlines_init(struct xpc_thread *thread);
long xpc_deadline_set(struct xpc_thread *thread, u64 cycles);
void xpc_deadlines_check(struct xpc_thread *thread);
void xpc_deadlines_free(struct xpc_thread *thread);

/* catcher.c. For the current thread, and with no need of the lock. */

long xpc_catcher_push(struct xpc_thread *thread, void __user *report);
long xpc_catcher_pop(struct xpc_thread *thread);
bool xpc_catcher_ready(struct xpc_thread *thread);
void xpc_catcher_resume(struct xpc_thread *thread,
                        const struct xpc_fault *fault);
/* Those set at @depth or deeper. */
void xpc_catchers_drop(struct xpc_thread *thread, u64 depth);

/* signal.c. With no need of the lock. */

void xpc_force_fault(struct kernel_siginfo *info,
                     const struct xpc_fault *fault);
void xpc_raise(struct xpc_thread *thread, int sig, int code);

#endif /* XPC_DRIVER_H */
