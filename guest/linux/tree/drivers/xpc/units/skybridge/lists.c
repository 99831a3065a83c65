// SPDX-License-Identifier: GPL-2.0
/* The Rootkernel's part: each member's EPTP list, and the EPTs that it names.
 */

#include <linux/types.h>

#include <mem/xpc_engine/units/skybridge/ept.h>

#include "core/host.h"
#include "core/memory.h"
#include "units/skybridge/sky.h"

#define LIST_BYTES (SKY_EPTP_SLOTS * sizeof(u64))

static u64
slot_count(void)
{
    return xpc_get(XPC_INFO_EPTP_SLOTS);
}

static u64 *
ept_of(struct sky_member *owner, struct sky_member *host)
{
    u64 *ept = xa_load(&owner->epts, host->id);
    xpc_word *tables;

    if (ept)
        return ept;
    ept = xpc_alloc(SKY_EPT_BYTES);
    tables = xpc_alloc_pages(SKY_EPT_TABLES_BYTES);
    if (!ept || !tables ||
        xa_is_err(xa_store(&owner->epts, host->id, ept, GFP_KERNEL))) {
        xpc_free(ept);
        xpc_free_pages(tables, SKY_EPT_TABLES_BYTES);
        return NULL;
    }
    sky_ept_fill(tables, __pa(tables), owner->root, host->root);
    SKY_WORD(ept, SKY_EPT_TABLES) = __pa(tables);
    SKY_WORD(ept, SKY_EPT_GUEST) = owner->root;
    SKY_WORD(ept, SKY_EPT_HOST) = host->root;
    SKY_WORD(ept, SKY_EPT_IDENTITY) = __pa(host);
    return ept;
}

static long
put(struct sky_member *owner, u64 index, struct sky_slot slot)
{
    u64 *ept = ept_of(owner, slot.host);

    if (!ept)
        return XPC_ENOSPACE;
    owner->slots[index] = slot;
    smp_store_release(&owner->list[index], __pa(ept));
    return index;
}

/* With only the member's own EPT, in slot 0. */
long
sky_list_init(struct sky_member *member)
{
    xa_init(&member->epts);
    member->list = xpc_alloc_pages(LIST_BYTES);
    member->slots = xpc_alloc(slot_count() * sizeof(*member->slots));
    if (!member->list || !member->slots)
        return XPC_ENOSPACE;
    return put(member, 0, (struct sky_slot){.host = member});
}

void
sky_list_free(struct sky_member *member)
{
    unsigned long id;
    u64 *ept;

    xa_for_each(&member->epts, id, ept)
    {
        xpc_free_pages(__va(SKY_WORD(ept, SKY_EPT_TABLES)),
                       SKY_EPT_TABLES_BYTES);
        xpc_free(ept);
    }
    xa_destroy(&member->epts);
    xpc_free(member->slots);
    xpc_free_pages(member->list, LIST_BYTES);
}

/* Only a forged chain leads to a host that was never in the list. */
u64
sky_ept_tables(struct sky_member *owner, const struct sky_member *host)
{
    u64 *ept = xa_load(&owner->epts, host->id) ?: __va(owner->list[0]);

    return SKY_WORD(ept, SKY_EPT_TABLES);
}

static xpc_word
server_in(const void *slots, xpc_word index)
{
    const struct sky_slot *slot = (const struct sky_slot *)slots + index;

    return slot->server ? slot->server->id : 0;
}

/* As of note_uses(). */
static xpc_word
last_use(const void *slots, xpc_word index)
{
    const struct sky_slot *slot = (const struct sky_slot *)slots + index;

    return max(slot->loaded, slot->server->used);
}

static struct sky_list
list_of(const struct sky_member *owner)
{
    return (struct sky_list){owner->slots, slot_count(), server_in, last_use};
}

/* Sets each server's time of last use by @owner, and returns the latest. */
static u64
note_uses(const struct sky_member *owner)
{
    struct sky_connection *c;
    unsigned long number;
    u64 latest = 0;

    xa_for_each(&sky_connections, number, c) c->server->used = 0;
    xa_for_each(&sky_connections, number, c)
    {
        if (c->client != owner)
            continue;
        c->server->used =
            max(c->server->used, READ_ONCE(SKY_WORD(c->out, SKY_OUT_USED)));
        latest = max(latest, c->server->used);
    }
    return latest;
}

static long
bring_in(struct sky_member *owner, struct sky_server *server)
{
    u64 now = note_uses(owner);
    u64 index = sky_choose_slot(list_of(owner), server->id);

    xpc_host_note(XPC_EPTP_TAG, !!owner->slots[index].server);
    return put(owner, index, (struct sky_slot){server, server->host, now});
}

long
sky_list_load(struct sky_member *owner, struct sky_connection *c)
{
    long slot = sky_slot_of(list_of(owner), c->server->id)
                    ?: bring_in(owner, c->server);

    if (slot > 0)
        WRITE_ONCE(SKY_WORD(c->out, SKY_OUT_SLOT), slot);
    return slot;
}

void
sky_list_drop(struct sky_member *owner, const struct sky_member *dead)
{
    u64 index, count = slot_count();

    if (!xa_load(&owner->epts, dead->id))
        return;
    for (index = 0; index < count; index++) {
        if (owner->slots[index].host == dead) {
            owner->slots[index] = (struct sky_slot){};
            WRITE_ONCE(owner->list[index], 0);
        }
    }
}
