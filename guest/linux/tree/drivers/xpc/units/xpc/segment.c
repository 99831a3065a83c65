// SPDX-License-Identifier: GPL-2.0
/*
 * Relay segments. swapseg and xcall move one between registers, seg-lists and
 * linkage records with no word to the kernel, so most of this runs stopped.
 */

#include "units/xpc/segment.h"
#include "core/lock.h"
#include "core/memory.h"
#include "core/process.h"

struct segment
{
    struct list_head link;
    struct xpc_relay whole;
    /* NULL once that has died. */
    struct xpc_process *owner;
    long home_slot;
    /* A thread has lost it, and it may be nowhere. */
    bool dropped;
    /* It has a file descriptor, and is waiting for a holder of that to take
     * it. */
    bool shared, given;
};

struct request
{
    struct xpc_thread *thread;
    struct segment *segment;
    long slot;
};

static LIST_HEAD(segments);
static LIST_HEAD(unreachable);
static u64 next_address = XPC_RELAY_WINDOW;

void
xpc_segments_reset(void)
{
    next_address = XPC_RELAY_WINDOW;
}

static u64
length_of(struct xpc_relay relay)
{
    return relay.length_and_rights & XPC_SEG_LENGTH_BITS;
}

struct xpc_relay
xpc_active_relay(const struct xpc_thread *thread)
{
    return (struct xpc_relay){thread->regs[XPC_REG_SEG_VIRTUAL],
                              thread->regs[XPC_REG_SEG_PHYSICAL],
                              thread->regs[XPC_REG_SEG_LENGTH]};
}

/* With a mask that hides nothing. */
void
xpc_install_relay(struct xpc_thread *thread, struct xpc_relay relay)
{
    thread->regs[XPC_REG_SEG_VIRTUAL] = relay.virt;
    thread->regs[XPC_REG_SEG_PHYSICAL] = relay.phys;
    thread->regs[XPC_REG_SEG_LENGTH] = relay.length_and_rights;
    thread->regs[XPC_REG_MASK_OFFSET] = 0;
    thread->regs[XPC_REG_MASK_LENGTH] = length_of(relay);
}

static bool
has(const struct segment *segment, u64 address)
{
    return xpc_segment_has(segment->whole.virt, length_of(segment->whole),
                           address);
}

static struct segment *
find(u64 address)
{
    struct segment *segment;

    list_for_each_entry(segment, &segments, link)
    {
        if (has(segment, address))
            return segment;
    }
    return NULL;
}

static struct segment *
active(const struct xpc_thread *thread)
{
    return find(xpc_active_relay(thread).virt);
}

static xpc_word
is_filled(const void *slots, xpc_word slot)
{
    return ((const struct xpc_slot *)slots)[slot].relay.virt;
}

static long
slot_of(const struct xpc_process *process, const struct segment *segment)
{
    long slot;

    for (slot = 0; process->xpc.slots && slot < XPC_SLOTS; slot++) {
        if (has(segment, READ_ONCE(process->xpc.slots[slot].relay.virt)))
            return slot;
    }
    return XPC_ENOENT;
}

static bool
in_call(const struct segment *segment)
{
    struct xpc_thread *thread;
    struct xpc_record *record;

    list_for_each_entry(thread, &xpc_threads, link)
    {
        xpc_for_each_record(record, thread)
        {
            if (has(segment, record->relay.virt))
                return true;
        }
    }
    return false;
}

/* Takes a segment from everyone but @keeper. */
static void
scrub(const struct segment *segment, const struct xpc_thread *keeper)
{
    static const struct xpc_relay none;
    struct xpc_process *process;
    struct xpc_thread *thread;
    struct xpc_record *record;
    long slot;

    list_for_each_entry(thread, &xpc_threads, link)
    {
        if (thread == keeper)
            continue;
        if (has(segment, xpc_active_relay(thread).virt))
            xpc_install_relay(thread, none);
        xpc_for_each_record(record, thread)
        {
            if (!has(segment, record->relay.virt))
                continue;
            record->relay = none;
            record->mask_offset = record->mask_length = 0;
        }
    }
    list_for_each_entry(process, &xpc_processes, link)
    {
        slot = slot_of(process, segment);
        if (slot >= 0)
            process->xpc.slots[slot].relay = none;
    }
}

static void
withdraw(struct segment *segment)
{
    scrub(segment, NULL);
    list_move(&segment->link, &unreachable);
}

/* Runs @work stopped, and then frees what that has withdrawn. */
static long
change(int (*work)(void *), void *data)
{
    long answer = xpc_stopped(work, data);
    struct segment *segment, *next;

    list_for_each_entry_safe(segment, next, &unreachable, link)
    {
        list_del(&segment->link);
        xpc_free_pages(__va(segment->whole.phys), length_of(segment->whole));
        xpc_free(segment);
    }
    return answer;
}

static int
place(void *data)
{
    const struct request *request = data;
    struct xpc_relay displaced = xpc_active_relay(request->thread);
    struct segment *segment = request->segment;
    struct xpc_process *owner = segment->owner;
    bool activate = request->slot == XPC_SLOT_ACTIVE;
    long slot = request->slot;
    long refusal =
        xpc_choose_slot(&slot, displaced.virt, is_filled, owner->xpc.slots);

    if (refusal)
        return refusal;
    segment->home_slot = slot;
    list_move(&segment->link, &segments);
    if (slot >= 0)
        owner->xpc.slots[slot].relay = activate ? displaced : segment->whole;
    if (activate)
        xpc_install_relay(request->thread, segment->whole);
    return XPC_OK;
}

long
xpc_segment_alloc(struct xpc_thread *thread, u64 size, long slot)
{
    u64 address = next_address;
    long refusal = xpc_may_allocate(size, slot, address);
    struct segment *segment;
    void *pages;

    if (refusal)
        return refusal;
    segment = xpc_alloc(sizeof(*segment));
    pages = segment ? xpc_alloc_pages(size) : NULL;
    if (!pages) {
        xpc_free(segment);
        return XPC_ENOSPACE;
    }
    segment->whole =
        (struct xpc_relay){address, __pa(pages), size | XPC_SEG_RIGHTS};
    segment->owner = thread->in;
    list_add(&segment->link, &unreachable);
    refusal = change(place, &(struct request){thread, segment, slot});
    if (refusal)
        return refusal;
    next_address += xpc_segment_span(size);
    return address;
}

static int
check_idle(void *segment)
{
    return in_call(segment) ? XPC_EBUSY : XPC_OK;
}

static int
withdraw_if_idle(void *segment)
{
    if (in_call(segment))
        return XPC_EBUSY;
    withdraw(segment);
    return XPC_OK;
}

long
xpc_segment_free(struct xpc_thread *thread, u64 address)
{
    struct segment *segment = find(address);

    return xpc_may_act_as_owner(segment && segment->whole.virt == address,
                                segment && segment->owner == thread->in)
               ?: change(withdraw_if_idle, segment);
}

long
xpc_segment_protect(struct xpc_thread *thread, u64 rights)
{
    struct segment *segment = active(thread);
    u64 *held = &thread->regs[XPC_REG_SEG_LENGTH];
    long refusal = xpc_may_protect(rights, segment,
                                   segment && segment->owner == thread->in)
                       ?: xpc_stopped(check_idle, segment);

    if (refusal)
        return refusal;
    segment->whole.length_and_rights =
        xpc_with_rights(segment->whole.length_and_rights, rights);
    *held = xpc_with_rights(*held, rights);
    return XPC_OK;
}

long
xpc_segment_slot(struct xpc_process *process, u64 address)
{
    struct segment *segment = find(address);

    return segment ? slot_of(process, segment) : XPC_ENOENT;
}

long
xpc_segment_share(struct xpc_thread *thread, u64 address)
{
    struct segment *segment = find(address);
    long refusal =
        xpc_may_act_as_owner(segment && segment->whole.virt == address,
                             segment && segment->owner == thread->in);

    if (!refusal)
        segment->shared = thread->in->xpc.has_ashmem = true;
    return refusal;
}

/* As swapseg, with the slot that has the segment. */
static int
swap_in(void *data)
{
    const struct request *request = data;
    struct xpc_process *process = request->thread->in;
    long slot = slot_of(process, request->segment);
    struct xpc_relay displaced = xpc_active_relay(request->thread);

    if (slot < 0)
        return XPC_EPERM;
    xpc_install_relay(request->thread, process->xpc.slots[slot].relay);
    process->xpc.slots[slot].relay = displaced;
    return XPC_OK;
}

long
xpc_segment_activate(struct xpc_thread *thread, u64 inside)
{
    struct segment *segment = find(inside);

    if (!segment || !segment->shared)
        return XPC_ENOENT;
    return xpc_stopped(swap_in, &(struct request){thread, segment});
}

static int
empty_its_slot(void *data)
{
    const struct request *request = data;
    struct xpc_process *process = request->thread->in;
    long slot = slot_of(process, request->segment);

    if (slot < 0 || in_call(request->segment))
        return slot < 0 ? XPC_EPERM : XPC_EBUSY;
    process->xpc.slots[slot].relay = (struct xpc_relay){};
    return XPC_OK;
}

/* With only the active segment at stake, no other core need stop for either.
 */
long
xpc_segment_give(struct xpc_thread *thread, u64 address)
{
    struct segment *segment = find(address);
    struct xpc_relay held = xpc_active_relay(thread);
    long refusal = XPC_OK;

    if (!segment || xpc_linked(thread))
        return segment ? XPC_EBUSY : XPC_ENOENT;
    if (!memcmp(&segment->whole, &held, sizeof(held)))
        xpc_install_relay(thread, (struct xpc_relay){});
    else
        refusal =
            xpc_stopped(empty_its_slot, &(struct request){thread, segment});
    segment->given |= !refusal;
    return refusal;
}

static int
fill_a_slot(void *data)
{
    const struct request *request = data;
    struct xpc_slot *slots = request->thread->in->xpc.slots;
    long slot = xpc_empty_slot(XPC_SLOT_ANY, is_filled, slots);

    if (slot >= 0)
        slots[slot].relay = request->segment->whole;
    return min(0L, slot);
}

long
xpc_segment_take(struct xpc_thread *thread, u64 address)
{
    struct segment *segment = find(address);
    long refusal = XPC_OK;

    if (!segment || !segment->given || xpc_linked(thread))
        return segment ? XPC_EBUSY : XPC_ENOENT;
    if (xpc_active_relay(thread).virt)
        refusal = xpc_stopped(fill_a_slot, &(struct request){thread, segment});
    else
        xpc_install_relay(thread, segment->whole);
    segment->given = refusal;
    thread->in->xpc.has_ashmem = true;
    return refusal ?: address;
}

void
xpc_segment_drop(struct xpc_thread *thread)
{
    struct segment *segment = active(thread);

    if (segment)
        segment->dropped = true;
    xpc_install_relay(thread, (struct xpc_relay){});
}

static void
send_home(struct segment *segment)
{
    struct xpc_process *owner = segment->owner;
    long slot;

    scrub(segment, NULL);
    slot = xpc_empty_slot(segment->home_slot, is_filled, owner->xpc.slots);
    if (slot >= 0)
        owner->xpc.slots[slot].relay = segment->whole;
}

/* A dead process's segment lasts as long as a call that it was passed to. */
static int
collect(void *unused)
{
    struct segment *segment, *next;

    list_for_each_entry_safe(segment, next, &segments, link)
    {
        if (!segment->owner && !in_call(segment))
            withdraw(segment);
    }
    return XPC_OK;
}

static int
settle(void *thread)
{
    struct segment *held = active(thread), *segment;

    /* The callee may have put it away, or passed it to another thread. */
    if (held)
        scrub(held, thread);
    list_for_each_entry(segment, &segments, link)
    {
        if (segment->dropped && segment != held && segment->owner &&
            !in_call(segment))
            send_home(segment);
        segment->dropped = false;
    }
    return collect(NULL);
}

void
xpc_segments_settle(struct xpc_thread *thread)
{
    if (!list_empty(&segments))
        change(settle, thread);
}

void
xpc_segments_disown(struct xpc_process *dead)
{
    struct segment *segment;
    bool any = false;

    list_for_each_entry(segment, &segments, link)
    {
        if (segment->owner == dead) {
            segment->owner = NULL;
            any = true;
        }
    }
    if (any)
        change(collect, NULL);
}
