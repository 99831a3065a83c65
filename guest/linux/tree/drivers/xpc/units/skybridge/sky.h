/* SPDX-License-Identifier: GPL-2.0 */
/*
 * SkyBridge. Its objects last until no process that has joined is left, since
 * a chain of calls can be traced only through all of its connections.
 */
#ifndef XPC_DRIVER_SKYBRIDGE_SKY_H
#define XPC_DRIVER_SKYBRIDGE_SKY_H

#include <linux/types.h>

#include <mem/xpc_engine/units/skybridge/policy.h>

#include "core/objects.h"

struct sky_slot
{
    struct sky_server *server;
    struct sky_member *host;
    u64 loaded;
};

/* A process that has joined. It is also what its identity page holds. */
struct sky_member
{
    /* Not to be followed once it is dead. */
    struct xpc_process *process;
    bool dead;
    struct list_head link;
    u64 id, root;
    /* Its EPTP list, what each slot stands for, and its EPTs by host. */
    u64 *list;
    struct sky_slot *slots;
    struct xarray epts;
    /* The pages of its window, by offset. */
    struct xarray pages;
};

struct sky_server
{
    struct sky_member *host;
    u64 id, room, function, thread_pointer;
    /* Scratch, for choosing whom to evict. */
    u64 used;
};

struct sky_connection
{
    struct sky_member *client, *host;
    struct sky_server *server;
    /* Calls from outside any other are taken to be this thread's. */
    pid_t maker;
    /* Its row in the client's table, which the client can write. */
    u64 row, *out;
    /* Its stack, and then its buffer. */
    u64 span, buffer_bytes;
    struct xarray pages;
    /* Scratch, for tracing a chain. */
    struct sky_connection *outer;
    enum sky_claim claim;
};

static inline u64
sky_buffer(const struct sky_connection *c)
{
    return c->span + SKY_STACK_BYTES;
}

static inline bool
sky_has_stack(const struct sky_connection *c, u64 pointer)
{
    return sky_on_stack(sky_buffer(c), pointer);
}

static inline bool
sky_used_by(const struct xpc_thread *thread)
{
    return thread && thread->unit == XPC_UNIT_skybridge;
}

static inline bool
sky_in_trampoline(const struct xpc_thread *thread)
{
    return instruction_pointer(task_pt_regs(thread->task)) - SKY_TRAMPOLINE <
           PAGE_SIZE;
}

/* window.c */

/* By their spans' numbers. */
extern struct xarray sky_connections;

long sky_map_window(void);
/* The kernel's address of a byte of a window or a span. NULL without memory.
 */
void *sky_byte(struct xarray *pages, u64 offset);
void sky_free_pages(struct xarray *pages);
/* Page faults do not take the driver's lock, but this one. */
extern struct mutex sky_fault_lock;

/* scan.c */

/* skybridge.scan */
extern bool sky_scans;

/* Refuses the current process if its code keeps VMFUNC's bytes, or could get
 * them. */
long sky_scan(void);
void sky_seal_code(void);

/* rewrite.c */

/* Takes VMFUNC's bytes out of the current process's code, where it can. */
void sky_rewrite(void);
/* Linux's mprotect(), with none of our checks. */
long sky_protect(u64 start, u64 end, u64 rights);

/* lists.c */

long sky_list_init(struct sky_member *member);
u64 sky_ept_tables(struct sky_member *owner, const struct sky_member *host);
void sky_list_free(struct sky_member *member);
/* Puts a connection's server in @owner's list, and returns its slot. */
long sky_list_load(struct sky_member *owner, struct sky_connection *c);
void sky_list_drop(struct sky_member *owner, const struct sky_member *dead);

/* connections.c */

long sky_add_server(struct xpc_thread *thread, u64 room, u64 function,
                    u64 thread_pointer);
long sky_connect(struct xpc_thread *thread, u64 server, u64 buffer_bytes);
long sky_resize(struct xpc_thread *thread, u64 row, u64 buffer_bytes);
long sky_publish(struct xpc_thread *thread, const char *name, u64 server);

/* chain.c. These two are for the trampoline. */

long sky_switch(struct xpc_thread *thread, u32 target);
long sky_refuse(struct xpc_thread *thread);

#endif /* XPC_DRIVER_SKYBRIDGE_SKY_H */
