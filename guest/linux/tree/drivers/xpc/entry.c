// SPDX-License-Identifier: GPL-2.0
/* The x-entry table, and who may pass on the right to call an entry. */

#include "driver.h"

#define ALL_RIGHTS (XPC_RIGHT_CALL | XPC_RIGHT_GRANT)
#define REMOVED xa_mk_value(0)
#define ORPHANED xa_mk_value(1)

struct xpc_entry *xpc_table;
u64 xpc_table_size;

/* For each id that has been used: its handler, or why it has none. */
static DEFINE_XARRAY(handlers);
static u64 last_id;

/* The table is kept for good. */
long
xpc_entries_init(void)
{
    if (!xpc_table) {
        xpc_table_size = xpc_get(XPC_INFO_ENTRIES);
        xpc_table = xpc_alloc_pages(xpc_table_size * XPC_ENTRY_BYTES);
    }
    return xpc_table ? XPC_OK : XPC_ENOSPACE;
}

void
xpc_entries_reset(void)
{
    xa_destroy(&handlers);
    last_id = 0;
}

static struct xpc_runtime *
handler_of(u64 id)
{
    void *found = xa_load(&handlers, id);

    return xa_is_value(found) ? NULL : found;
}

bool
xpc_entry_orphaned(u64 id)
{
    return xa_load(&handlers, id) == ORPHANED;
}

/* Ids go round, so a stale one keeps failing for as long as possible. */
static u64
free_id(void)
{
    u64 tries;

    for (tries = 1; tries < xpc_table_size; tries++) {
        last_id = last_id % (xpc_table_size - 1) + 1;
        if (!handler_of(last_id))
            return last_id;
    }
    return 0;
}

long
xpc_entry_add(struct xpc_runtime *by, u64 identity, u64 pc, u64 cookie)
{
    struct xpc_runtime *handler = xpc_runtime_find(identity);
    struct xpc_process *process = by->process;
    struct xpc_entry *entry;
    long error;
    u64 id;

    if (!handler || handler->process != process || !xpc_runtime_alive(by))
        return XPC_EPERM;
    if (pc >= TASK_SIZE_MAX)
        return XPC_EINVAL;
    error = process->kind == XPC_KIND_PLAIN ? xpc_process_lend(process)
                                            : XPC_EBUSY;
    if (error)
        return error;
    id = free_id();
    if (!id)
        return XPC_ENOSPACE;
    if (xa_load(&handlers, id)) {
        xpc_clear_rights(id);
        xpc_finish_evictions();
    }
    if (xa_is_err(xa_store(&handlers, id, handler, GFP_KERNEL)))
        return XPC_ENOSPACE;

    handler->handles_calls = true;
    entry = &xpc_table[id];
    entry->cookie = cookie;
    entry->root = process->root;
    entry->pc = pc;
    entry->seg_list = __pa(process->slots);
    entry->thread_pointer = handler->thread_pointer;
    smp_store_release(&entry->cap, identity | XPC_VALID);
    if (!xpc_set_rights(by, id, ALL_RIGHTS))
        return id;
    xpc_entry_remove(process, id);
    return XPC_ENOSPACE;
}

static void
invalidate(u64 id, void *why)
{
    xa_store(&handlers, id, why, GFP_KERNEL);
    WRITE_ONCE(xpc_table[id].cap, 0);
    xpc_evict(id, 0);
    xpc_names_drop(XPC_NAMES_ENTRIES, id);
}

long
xpc_entry_remove(struct xpc_process *by, u64 id)
{
    struct xpc_runtime *handler = handler_of(id);

    if (!handler)
        return XPC_ENOENT;
    if (handler->process != by)
        return XPC_EPERM;
    invalidate(id, REMOVED);
    return XPC_OK;
}

void
xpc_entries_orphan(struct xpc_runtime *handler)
{
    unsigned long id;
    void *found;

    xa_for_each(&handlers, id, found)
    {
        if (found == handler)
            invalidate(id, ORPHANED);
    }
}

static long
check_change(struct xpc_runtime *by, struct xpc_runtime *of, u64 id,
             u64 rights)
{
    if (!rights || rights & ~ALL_RIGHTS)
        return XPC_EINVAL;
    if (!handler_of(id) || !of)
        return XPC_ENOENT;
    return xpc_rights(by, id) & XPC_RIGHT_GRANT ? XPC_OK : XPC_EPERM;
}

long
xpc_entry_grant(struct xpc_runtime *by, u64 identity, u64 id, u64 rights)
{
    struct xpc_runtime *to = xpc_runtime_find(identity);

    return check_change(by, to, id, rights)
               ?: xpc_set_rights(to, id, xpc_rights(to, id) | rights);
}

long
xpc_entry_revoke(struct xpc_runtime *by, u64 identity, u64 id, u64 rights)
{
    struct xpc_runtime *from = xpc_runtime_find(identity);
    long refusal = check_change(by, from, id, rights);
    struct xpc_process *server;

    if (refusal)
        return refusal;
    /* A delegate cannot lock a server out of its own entry. */
    server = handler_of(id)->process;
    if (from->process == server && by->process != server)
        return XPC_EPERM;
    return xpc_set_rights(from, id, xpc_rights(from, id) & ~rights);
}

long
xpc_entry_publish(struct xpc_runtime *by, const char __user *name, u64 id,
                  bool open)
{
    return check_change(by, by, id, XPC_RIGHT_CALL)
               ?: xpc_name_add(XPC_NAMES_ENTRIES, name, id, open);
}

long
xpc_entry_lookup(struct xpc_runtime *by, const char __user *name, bool acquire)
{
    bool open;
    long id = xpc_name_find(XPC_NAMES_ENTRIES, name, &open);

    if (id < 0 || !acquire || xpc_rights(by, id) & XPC_RIGHT_CALL)
        return id;
    if (!open || !xpc_runtime_alive(by))
        return XPC_EPERM;
    return xpc_set_rights(by, id, xpc_rights(by, id) | XPC_RIGHT_CALL) ?: id;
}
