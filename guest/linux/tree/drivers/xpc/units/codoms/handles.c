// SPDX-License-Identifier: GPL-2.0
/* The handles by which a process names domains, grants and entries. */

#include "core/memory.h"
#include "core/thread.h"
#include "units/codoms/dipc.h"
#include "units/codoms/hooks.h"

long
codoms_add_handle(struct xpc_process *process, union codoms_handle handle)
{
    u32 number;

    return xa_alloc(&process->codoms.handles, &number,
                    xa_mk_value(handle.bits), XA_LIMIT(1, CODOMS_HANDLES_MAX),
                    GFP_KERNEL)
               ? XPC_ENOSPACE
               : (long)number;
}

static long
add_domain(struct xpc_process *process, long tag, u16 permission)
{
    union codoms_handle handle = {};

    handle.tag = tag;
    handle.more = permission;
    handle.is_domain = true;
    return tag < 0 ? tag : codoms_add_handle(process, handle);
}

union codoms_handle
codoms_handle(struct xpc_process *process, u64 number)
{
    return (union codoms_handle){
        xa_to_value(xa_load(&process->codoms.handles, number))};
}

static long
check_owner(union codoms_handle domain)
{
    return codoms_may_use(domain.is_domain, domain.more, CODOMS_OWNER);
}

void
codoms_created(struct xpc_process *process)
{
    xa_init_flags(&process->codoms.handles, XA_FLAGS_ALLOC1);
}

static void
free_space(struct codoms_space *space)
{
    if (space->tag)
        codoms_pages_drop(space);
    codoms_free_domains(space);
    xpc_free(space);
}

void
codoms_free_process(struct xpc_process *dead)
{
    if (dead->codoms.space && !dead->codoms.id)
        free_space(dead->codoms.space);
    xa_destroy(&dead->codoms.handles);
}

long
codoms_settle_in(struct xpc_process *process, struct codoms_space *space)
{
    long tag = codoms_add_domain(space);
    long handle = add_domain(process, tag, CODOMS_OWNER);

    process->codoms.tag = tag;
    return min(0L, handle);
}

/*
 * Outside the global address space, the first of these calls turns CODOMs on,
 * for every thread of the process.
 */
long
codoms_default(struct xpc_thread *thread)
{
    struct xpc_process *process = thread->in;
    struct codoms_space *space;
    long refusal;

    if (process->codoms.space)
        return CODOMS_DEFAULT_HANDLE;
    space = xpc_alloc(sizeof(*space));
    if (!space)
        return XPC_ENOSPACE;
    INIT_LIST_HEAD(&space->domains);
    refusal = codoms_settle_in(process, space)
                  ?: xpc_process_convert(process, XPC_UNIT_codoms);
    if (refusal) {
        xa_destroy(&process->codoms.handles);
        free_space(space);
        return refusal;
    }

    /* The other threads wait for the lock before they run again. */
    space->tag = process->codoms.tag;
    mmap_read_lock(current->mm);
    process->codoms.space = space;
    codoms_pages_init(process);
    mmap_read_unlock(current->mm);
    return xpc_thread_conform() ?: CODOMS_DEFAULT_HANDLE;
}

long
codoms_create(struct xpc_thread *thread)
{
    long answer = codoms_default(thread);
    struct codoms_space *space = thread->in->codoms.space;

    return answer < 0 ? answer
                      : add_domain(thread->in, codoms_add_domain(space),
                                   CODOMS_OWNER);
}

long
codoms_copy(struct xpc_thread *thread, u64 domain, u64 permission)
{
    union codoms_handle original = codoms_handle(thread->in, domain);

    return codoms_may_use(original.is_domain, original.more, permission)
               ?: add_domain(thread->in, original.tag, permission);
}

long
codoms_remap(struct xpc_thread *thread, u64 to, u64 from, u64 start, u64 size,
             bool storage)
{
    union codoms_handle taker = codoms_handle(thread->in, to);
    union codoms_handle giver = codoms_handle(thread->in, from);
    long refusal = check_owner(taker) ?: check_owner(giver);

    return refusal
               ?: codoms_pages_move(thread->in->codoms.space, taker.tag,
                                    giver.tag, start, size, storage);
}

long
codoms_grant(struct xpc_thread *thread, u64 source, u64 target)
{
    union codoms_handle from = codoms_handle(thread->in, source);
    union codoms_handle to = codoms_handle(thread->in, target);
    union codoms_handle grant = {};
    long number, refusal;

    refusal = to.is_domain ? check_owner(from) : XPC_ENOENT;
    refusal = refusal ?: dipc_admit_caller(from.tag, to.tag);
    if (refusal)
        return refusal;
    grant.tag = to.tag;
    grant.more = from.tag;
    grant.is_grant = true;
    number = codoms_add_handle(thread->in, grant);
    if (number < 0)
        return number;
    return codoms_set_right(from.tag, to.tag, codoms_granted_right(to.more))
               ?: number;
}

long
codoms_revoke(struct xpc_thread *thread, u64 number)
{
    union codoms_handle grant = codoms_handle(thread->in, number);

    return grant.is_grant ? codoms_set_right(grant.more, grant.tag, CODOMS_NIL)
                          : XPC_ENOENT;
}

long
codoms_register(struct xpc_thread *thread, u64 domain, u64 count,
                void __user *descriptors)
{
    union codoms_handle owned = codoms_handle(thread->in, domain);
    union codoms_handle entries = {};
    long number =
        check_owner(owned)
            ?: dipc_export(thread->in, owned.tag, count, descriptors);

    if (number < 0)
        return number;
    entries.tag = owned.tag;
    entries.more = number;
    entries.is_entries = true;
    return codoms_add_handle(thread->in, entries);
}

long
codoms_request(struct xpc_thread *thread, u64 number, u64 count,
               void __user *descriptors)
{
    union codoms_handle entries = codoms_handle(thread->in, number);

    if (!entries.is_entries)
        return XPC_ENOENT;
    return add_domain(
        thread->in,
        dipc_make_proxies(thread->in, entries.more, count, descriptors),
        CODOMS_CALL);
}
