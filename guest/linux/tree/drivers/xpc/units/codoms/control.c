// SPDX-License-Identifier: GPL-2.0
/*
 * Each thread's block, with its kernel control stack and its visits. Proxies
 * keep them while it runs.
 */

#include "core/memory.h"
#include "units/codoms/dipc.h"

static struct dipc_visit
visit_with_stack(u32 stack_tag, u64 low, u64 top)
{
    const u64 control = CODOMS_RIGHT(CODOMS_WRITE) |
                        (u64)stack_tag << CODOMS_TAG_SHIFT |
                        (u64)dipc_global.space.tag << CODOMS_MAKER_SHIFT;

    return (struct dipc_visit){.stack_low = low,
                               .stack_top = top,
                               .stack = {low, top - low, control}};
}

/* A new thread's stack is its maker's to name, so it may be anyone's memory.
 */
static struct dipc_visit
visit_at_home(const struct xpc_process *home, u64 pointer)
{
    const u32 tag = home->codoms.tag;
    struct vm_area_struct *area;
    u64 low = pointer;

    if (!xpc_owns(home, pointer - 1, 1) ||
        codoms_tag_at(&dipc_global.space, pointer - 1) != tag)
        return (struct dipc_visit){};
    if (pointer > home->start + XPC_BLOCK_MAPPINGS_END) {
        pointer = home->start + XPC_BLOCK_STACK_TOP;
        return visit_with_stack(tag, pointer - XPC_BLOCK_STACK_BYTES, pointer);
    }
    mmap_read_lock(home->mm);
    area = vma_lookup(home->mm, pointer - 1);
    if (area)
        low = max_t(u64, area->vm_start, pointer - XPC_BLOCK_STACK_BYTES);
    mmap_read_unlock(home->mm);
    return visit_with_stack(tag, low, pointer);
}

void
dipc_index(struct xpc_thread *thread)
{
    struct dipc_block *block = thread->codoms.block;
    struct dipc_stay *stay;
    xpc_word *chain;

    memset(block->chains, 0, sizeof(block->chains));
    list_for_each_entry(stay, &thread->codoms.visits, link)
    {
        chain = &block->chains[stay->visit->tag % DIPC_CHAINS];
        stay->visit->next = *chain;
        *chain = stay->address;
    }
    /* The visit at home has no tag, so it matches no proxy's. */
    memset_l(block->cache, DIPC_ADDRESS(thread, home), DIPC_CACHE_ENTRIES);
}

void
dipc_reset(struct xpc_thread *thread)
{
    struct dipc_block *block = thread->codoms.block;
    const u64 dcs = __pa(thread->codoms.dcs);
    u64 *regs = thread->regs;
    struct dipc_capability *held = (void *)&regs[XPC_REG_CAPABILITIES];

    block->kcs_top = dipc_frame_address(thread, 0);
    block->process = thread->home->codoms.id;
    block->owner = DIPC_ADDRESS(thread, home);
    block->home.stack_top = block->home.stack.base + block->home.stack.length;
    block->dcs_next = regs[XPC_REG_DCS_LIMIT] = dcs + DIPC_HOME_DCS_BYTES;
    regs[XPC_REG_DCS_BASE] = regs[XPC_REG_DCS_TOP] = dcs;
    regs[XPC_REG_ARRIVING] = 0;
    memset(held, 0, CODOMS_CAPS * sizeof(*held));
    held[DIPC_CAP_STACK] = block->home.stack;
    dipc_index(thread);
}

long
dipc_provision(struct xpc_thread *thread)
{
    struct dipc_block *block = xpc_alloc_pages(sizeof(*block));
    void *dcs = xpc_alloc_pages(DIPC_DCS_BYTES);
    u64 address = 0;

    if (block && dcs)
        address = dipc_map(dipc_find_room(sizeof(*block)), sizeof(*block),
                           block, dipc_global.space.tag | CODOMS_DATA);
    if (!address) {
        xpc_free_pages(block, sizeof(*block));
        xpc_free_pages(dcs, DIPC_DCS_BYTES);
        return XPC_ENOSPACE;
    }
    thread->regs[XPC_REG_THREAD_BLOCK] = address;
    thread->codoms.block = block;
    thread->codoms.dcs = dcs;
    INIT_LIST_HEAD(&thread->codoms.visits);
    block->kcs_limit = dipc_frame_address(thread, DIPC_CALL_DEPTH);
    block->home =
        visit_at_home(thread->home, user_stack_pointer(current_pt_regs()));
    dipc_reset(thread);
    return XPC_OK;
}

void
dipc_free_block(struct xpc_thread *thread)
{
    dipc_unmap(thread->regs[XPC_REG_THREAD_BLOCK],
               PAGE_ALIGN(sizeof(struct dipc_block)));
    xpc_free_pages(thread->codoms.block, sizeof(struct dipc_block));
    xpc_free_pages(thread->codoms.dcs, DIPC_DCS_BYTES);
}

void
dipc_free_stay(struct dipc_stay *stay)
{
    list_del(&stay->link);
    if (stay->address)
        dipc_unmap(stay->address, PAGE_SIZE);
    if (stay->visit && stay->visit->stack_low)
        dipc_unmap(stay->visit->stack_low, DIPC_SPLIT_STACK_BYTES);
    xpc_free_pages(stay->visit, PAGE_SIZE);
    xpc_free(stay);
}

long
dipc_add_stay(struct xpc_thread *thread, const struct dipc_proxy *proxy,
              u64 thread_pointer, pid_t tid)
{
    struct dipc_stay *stay = xpc_alloc(sizeof(*stay));
    u64 low = 0;

    if (!stay)
        return XPC_ENOSPACE;
    list_add(&stay->link, &thread->codoms.visits);
    stay->visit = xpc_alloc_pages(PAGE_SIZE);
    if (stay->visit)
        stay->address =
            dipc_map(dipc_find_room(PAGE_SIZE), PAGE_SIZE, stay->visit,
                     dipc_global.space.tag | CODOMS_DATA);
    if (stay->address)
        low = dipc_map(dipc_find_room(DIPC_SPLIT_STACK_BYTES),
                       DIPC_SPLIT_STACK_BYTES, NULL,
                       dipc_global.stacks | CODOMS_DATA);
    if (!low) {
        dipc_free_stay(stay);
        return XPC_ENOSPACE;
    }
    *stay->visit = visit_with_stack(dipc_global.stacks, low,
                                    low + DIPC_SPLIT_STACK_BYTES);
    stay->visit->tag = proxy->domain;
    stay->visit->thread_pointer = thread_pointer;
    stay->process = proxy->process;
    stay->tid = tid;
    dipc_index(thread);
    return XPC_OK;
}

struct dipc_stay *
dipc_stay_in(const struct xpc_thread *thread, u64 process)
{
    struct dipc_stay *stay;

    list_for_each_entry(stay, &thread->codoms.visits, link)
    {
        if (stay->process == process)
            return stay;
    }
    return NULL;
}

const struct dipc_frame *
dipc_crossing(const struct xpc_thread *thread, u64 depth)
{
    while (++depth <= dipc_depth(thread)) {
        if (dipc_proxy_of(thread, depth)->crosses_processes)
            return &thread->codoms.block->frames[depth];
    }
    return NULL;
}

/* At home, it is the one that the thread had when it first left. */
bool
dipc_thread_pointer_in(const struct xpc_thread *thread, u64 process,
                       u64 *pointer)
{
    const struct dipc_stay *stay = dipc_stay_in(thread, process);
    const struct dipc_frame *left;

    if (stay) {
        *pointer = stay->visit->thread_pointer;
    } else if (process == thread->home->codoms.id) {
        left = dipc_crossing(thread, thread->codoms.floor);
        *pointer = left ? left->thread_pointer : xpc_thread_pointer();
    }
    return stay || process == thread->home->codoms.id;
}
