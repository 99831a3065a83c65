/* SPDX-License-Identifier: GPL-2.0 */
/* Domains, their pages and their handles: what those files offer each other.
 */
#ifndef XPC_DRIVER_CODOMS_CODOMS_H
#define XPC_DRIVER_CODOMS_CODOMS_H

#include <linux/types.h>

#include <mem/xpc_engine/units/codoms/policy.h>

#include "core/objects.h"

#define CODOMS_DATA (CODOMS_PAGE_READ | CODOMS_PAGE_WRITE)
#define CODOMS_PROTECTION (CODOMS_DATA | CODOMS_PAGE_EXECUTE)

/* The global address space, or that of one process outside it. */
struct codoms_space
{
    /* Its first domain's tag, which also names the page attributes. */
    u32 tag;
    struct list_head domains;
};

/* It is kept as one value of an xarray. All zero stands for none. */
union codoms_handle
{
    unsigned long bits;
    struct
    {
        /* A domain, a grant's target, or the domain of the entries. */
        u16 tag;
        /* A permission, a grant's source, or the entries' number. */
        u16 more;
        bool is_domain, is_grant, is_entries;
    };
};

/* The kernel reaches only the user memory that @pc could, or with 0 all. */
static inline void
codoms_act_for(struct xpc_thread *thread, u64 pc)
{
    thread->codoms.caller = pc;
    xpc_set(XPC_REG_KERNEL_CALLER, pc);
}

/* In the space that the core is in. */
static inline u32
codoms_own_tag_at(u64 address)
{
    return XPC_INSTRUCTION(XPC_OP_PAGE_READ, address, 0) % CODOMS_TAGS;
}

/* handles.c. With the lock held. */

long codoms_add_handle(struct xpc_process *process,
                       union codoms_handle handle);
union codoms_handle codoms_handle(struct xpc_process *process, u64 number);
/* Gives it a default domain in @space. */
long codoms_settle_in(struct xpc_process *process, struct codoms_space *space);
long codoms_default(struct xpc_thread *thread);
long codoms_create(struct xpc_thread *thread);
long codoms_copy(struct xpc_thread *thread, u64 domain, u64 permission);
long codoms_remap(struct xpc_thread *thread, u64 to, u64 from, u64 start,
                  u64 size, bool storage);
long codoms_grant(struct xpc_thread *thread, u64 source, u64 target);
long codoms_revoke(struct xpc_thread *thread, u64 grant);
long codoms_register(struct xpc_thread *thread, u64 domain, u64 count,
                     void __user *descriptors);
long codoms_request(struct xpc_thread *thread, u64 entries, u64 count,
                    void __user *descriptors);

/* descriptors.c */

/* For the process with a place in the job, or for DIPC_ANYONE. */
long codoms_handle_to_file(struct xpc_thread *thread, u64 handle, long reader);
long codoms_handle_from_file(struct xpc_thread *thread, unsigned int file);

/* apl.c */

/* Returns its tag. */
long codoms_add_domain(struct codoms_space *space);
void codoms_free_domains(struct codoms_space *space);
long codoms_set_right(u32 source, u32 target, unsigned int right);
/* It needs no lock. */
void codoms_switch_cache(const struct xpc_thread *thread);

/* pages.c */

u32 codoms_tag_at(const struct codoms_space *space, u64 address);
/* Whether every page of a range is in that domain. */
bool codoms_pages_are(const struct codoms_space *space, u32 tag, u64 start,
                      u64 end);
void codoms_pages_set(const struct codoms_space *space, u64 start, u64 end,
                      u64 attributes);
/* These two need the address space's lock. */
void codoms_pages_init(const struct xpc_process *process);
void codoms_pages_stop_execution(const struct xpc_process *process);
long codoms_pages_move(const struct codoms_space *space, u32 to, u32 from,
                       u64 start, u64 size, bool storage);
void codoms_pages_drop(const struct codoms_space *space);

#endif /* XPC_DRIVER_CODOMS_CODOMS_H */
