/* SPDX-License-Identifier: GPL-2.0 */
/* What CODOMs keeps in each process and thread. */
#ifndef XPC_DRIVER_CODOMS_STATE_H
#define XPC_DRIVER_CODOMS_STATE_H

#include <linux/xarray.h>

#define CODOMS_MAX_SLOTS 256

/* The domains in an APL cache, and the slot that is replaced next. */
struct codoms_cache
{
    u16 tags[CODOMS_MAX_SLOTS];
    unsigned int victim;
};

struct codoms_process_state
{
    struct codoms_space *space;
    /* Its default domain's. */
    u32 tag;
    struct xarray handles;
    /* What proxies call it, or 0 outside the global address space. */
    u32 id;
    /* From a thread pointer to the C library's holder of locks, or 0. */
    u64 holder_offset;
};

/* What Linux has counted for a thread. */
struct dipc_usage
{
    u64 user, system, minor_faults, major_faults;
};

/* A thread's wait for a guest in another process. */
struct dipc_wish
{
    u32 process;
    /* The guest is only to take over a call that times out. */
    bool spare;
    /* The manager is making it, or could not. */
    bool promised, refused;
};

struct codoms_thread_state
{
    /* A transfer between domains that a signal came into. */
    u64 arriving, from;
    /* The instruction for which the kernel is working, or 0. */
    u64 caller;
    struct codoms_cache apl;

    /* The rest is for the global address space. */
    struct dipc_block *block;
    void *dcs;
    struct list_head visits;
    long error;
    struct dipc_wish wish;
    /* It is a manager, and has been asked for a guest. */
    bool owes_guest;
    /* Set while it lends its identity, or runs a call that has timed out. */
    struct dipc_guest *guest;
    /* It ends that call on returning from this depth. */
    u64 floor;
    struct dipc_usage counted;
    u64 time_given;
};

#endif /* XPC_DRIVER_CODOMS_STATE_H */
