/*
 * XPC for programs: entries, capabilities, relay segments and calls.
 * A function that can fail returns a negative XPC_E code from abi.h.
 */

#ifndef XPC_XPC_H
#define XPC_XPC_H

#include "xpc/insn.h"

#ifdef __cplusplus
extern "C" {
#endif

const char *xpc_strerror(long code);

/* Threads */

/* A runtime state: an address space with capabilities. Positive. */
typedef long xpc_thread;

/* The state that this code runs in: in a handler, the handler thread's. */
xpc_thread xpc_self(void);

/* A handler thread: a state in this process, with no capability yet. */
xpc_thread xpc_create_thread(void);

/* Processes are numbered as on the command line, from 0. */
xpc_thread xpc_main_thread(unsigned process);
int xpc_process_of(xpc_thread thread);

int xpc_core(void);
void xpc_yield(void);

/* Stop this thread for good. The process's entries go on working. */
__attribute__((noreturn)) void xpc_serve(void);

/* End a server. Its callers get XPC_EDEAD. */
int xpc_kill(unsigned process);

/* Entries, as in the paper's Listing 1 */

typedef void (*xpc_handler)(void *arg);

/* Returns the entry's id. A caller past max_contexts gets XPC_EBUSY. */
int xpc_register_entry(xpc_handler handler, xpc_thread thread,
                       unsigned max_contexts);

/* Leave such a handler, from any depth. Returning does the same. */
__attribute__((noreturn)) void xpc_return(void);

/* Call with the active segment, as masked. Returns how the call ended. */
int xpc_call(int id, void *arg);

/* Entries, in full */

/* Each call runs on a stack of its own, of this size less a guard page. */
#define XPC_STACK_BYTES 0x100000

/* Calls left to a caller. The server may add to them, atomically. */
struct xpc_credit
{
    xpc_thread caller;
    long calls;
};

struct xpc_entry
{
    long (*function)(long a0, long a1, long a2, void *state);
    void *state;
    /* 0 for the registering thread's own state. */
    xpc_thread thread;
    /* Callers at once, from 1 to XPC_CONTEXTS_MAX. */
    unsigned contexts;
    /* With every context taken: wait for one, or give XPC_EBUSY. */
    int wait;
    /*
     * If set, a table that ends with caller 0. Each call spends a credit
     * before it may take a context. Without one it gets XPC_ENOCREDIT.
     */
    struct xpc_credit *credits;
};

int xpc_register(const struct xpc_entry *entry);

/* An entry with no trampoline: xcall goes straight to `code`. */
int xpc_register_bare(void (*code)(void), xpc_thread thread, uint64_t cookie);

int xpc_unregister(int id);

/* Inside a handler: who called. It comes from the engine. */
xpc_thread xpc_caller(void);

struct xpc_reply
{
    long value;
    long status;
};

/*
 * The status is XPC_ENOSPACE if the link stack is full, and XPC_EFAULT if the
 * callee could not use what it was handed.
 */
struct xpc_reply xpc_invoke(int id, long a0, long a1, long a2);

/* The same, but it gives XPC_ETIMEOUT if it takes more than so many cycles. */
struct xpc_reply xpc_invoke_within(uint64_t cycles, int id, long a0, long a1,
                                   long a2);

/*
 * The cycles that this process's handlers have to finish, once a time-out has
 * passed, before they are cut short: XPC_GRACE at first, and XPC_GRACE_MAX at
 * most. It holds for SkyBridge's calls too.
 */
int xpc_set_grace(uint64_t cycles);

/*
 * Inside a call of XPC's, dIPC's or SkyBridge's: leave it at once, and give
 * the caller XPC_EFAULT. Elsewhere it returns XPC_EINVAL.
 */
int xpc_refuse(void);

/* Names and capabilities */

/* Name an entry, and let whoever acquires it call it. */
int xpc_publish(const char *name, int id);

/* Name an entry that only those with a grant may call. */
int xpc_publish_private(const char *name, int id);

/* Wait for a name. Returns its id, with the capability to call it. */
int xpc_acquire(const char *name);

/* Wait for a name. Returns its id, and no capability. */
int xpc_lookup(const char *name);

/* Rights are XPC_RIGHT_CALL and XPC_RIGHT_GRANT. Both need the latter. */
int xpc_grant(xpc_thread to, int id, unsigned rights);
int xpc_revoke(xpc_thread from, int id, unsigned rights);

/* Relay segments */

/* A new active segment, or NULL. The old one moves to an empty slot. */
void *xpc_alloc_relay_mem(size_t size);

/* A new segment in a slot, or in XPC_SLOT_ANY. Reach it by xpc_swapseg. */
void *xpc_alloc_relay_slot(size_t size, int slot);

/* The slot that holds a segment. */
int xpc_relay_slot(const void *segment);

/* Set the active segment's XPC_SEG_READ and XPC_SEG_WRITE. */
int xpc_relay_protect(uint64_t rights);

int xpc_free_relay_mem(void *segment);

/*
 * Under Linux, a segment can also travel by a file descriptor, which its owner
 * gets here. While a process has it, touching it makes it the thread's active
 * segment, at the cost of a fault. None of this works inside a call.
 */
int xpc_relay_share(void *segment);
/* Give it up, for whoever has the descriptor to take. */
int xpc_relay_give(int file);
/* Its address. XPC_EBUSY unless it has been given up. */
long xpc_relay_take(int file);

/*
 * Size negotiation: the bytes that a chain appends, which is `own` plus the
 * most that any of `callees` needs. Each is asked with a0 = XPC_NEGOTIATE,
 * and answers by calling this for its own callees.
 */
#define XPC_NEGOTIATE (-1L)
long xpc_negotiate(size_t own, const int *callees, size_t count);

/* Faults */

struct xpc_fault
{
    uint64_t cause; /* XPC_FAULT_... */
    uint64_t pc;
    /* The address accessed, the operand, the signal or the exit status. */
    uint64_t detail;
    uint64_t process;
};

/*
 * Run `body`. If it faults in this process, stop it there, fill in `fault`
 * and return the cause. Otherwise return 0.
 */
int xpc_try(void (*body)(void *), void *arg, struct xpc_fault *fault);

/*
 * Take the oldest report of a crashed process. A report that nobody takes
 * fails the run.
 */
int xpc_collect_fault(struct xpc_fault *fault);

/* Any XPC_REG_... of this thread, read for it by the kernel. For tests. */
uint64_t xpc_inspect(unsigned reg);

#ifdef __cplusplus
}
#endif

#endif /* XPC_XPC_H */
