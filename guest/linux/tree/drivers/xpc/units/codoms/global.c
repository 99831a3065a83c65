// SPDX-License-Identifier: GPL-2.0
/*
 * The global address space. Its processes share one mm_struct, and so one page
 * table, and each has a block of it. The first block is the kernel's.
 */

#include <linux/sched/mm.h>

#include "units/codoms/dipc.h"

#define BLOCKS (XPC_GLOBAL_BYTES / XPC_BLOCK_BYTES)

struct dipc_global dipc_global = {
    .members = XARRAY_INIT(dipc_global.members, 0),
};

static DEFINE_XARRAY_ALLOC1(blocks);
/* What has been given up is used again as late as can be. */
static u32 next_block, last_id;
static u64 next_room;

void
dipc_close(void)
{
    struct codoms_space *space = &dipc_global.space;

    if (space->tag)
        codoms_pages_drop(space);
    codoms_free_domains(space);
    if (dipc_global.mm)
        mmput(dipc_global.mm);
    dipc_global.mm = NULL;
    dipc_global.generation++;
    space->tag = 0;
}

static long
open_space(void)
{
    struct codoms_space *space = &dipc_global.space;
    long own, stacks, beyond;

    INIT_LIST_HEAD(&space->domains);
    own = codoms_add_domain(space);
    stacks = codoms_add_domain(space);
    beyond = codoms_add_domain(space);
    if (min3(own, stacks, beyond) < 0) {
        dipc_close();
        return XPC_ENOSPACE;
    }
    space->tag = own;
    dipc_global.stacks = stacks;
    /* On AArch64, the kernel runs Fastcalls' code at a user's address. */
    codoms_pages_set(space, XPC_GLOBAL_WINDOW + XPC_GLOBAL_BYTES,
                     TASK_SIZE_MAX, beyond | CODOMS_PROTECTION);
    next_block = last_id = 0;
    next_room = XPC_GLOBAL_WINDOW;
    return XPC_OK;
}

long
dipc_admit(struct xpc_process *process)
{
    const bool first = xa_empty(&blocks);
    u32 block;

    if (first && open_space())
        return XPC_ENOSPACE;
    if (xa_alloc_cyclic(&blocks, &block, process, XA_LIMIT(1, BLOCKS - 1),
                        &next_block, GFP_KERNEL) < 0) {
        if (first)
            dipc_close();
        return XPC_ENOSPACE;
    }
    process->codoms.id = ++last_id;
    process->start = XPC_GLOBAL_WINDOW + block * XPC_BLOCK_BYTES;
    process->end = process->start + XPC_BLOCK_BYTES;
    return XPC_OK;
}

void
dipc_unmap(u64 address, u64 size)
{
    codoms_pages_set(&dipc_global.space, address, address + size, 0);
    if (!dipc_global.mm)
        return;
    mmap_write_lock(dipc_global.mm);
    do_munmap(dipc_global.mm, address, size, NULL);
    mmap_write_unlock(dipc_global.mm);
}

bool
dipc_dismiss(struct xpc_process *dead)
{
    dipc_unmap(dead->start, XPC_BLOCK_BYTES);
    xa_erase(&blocks, (dead->start - XPC_GLOBAL_WINDOW) / XPC_BLOCK_BYTES);
    return xa_empty(&blocks);
}

/* With an unmapped page on each side. */
u64
dipc_find_room(u64 size)
{
    struct vm_unmapped_area_info wanted = {
        .length = PAGE_ALIGN(size) + 2 * PAGE_SIZE,
        .low_limit = next_room,
        .high_limit = XPC_GLOBAL_WINDOW + XPC_BLOCK_BYTES,
    };
    unsigned long found;

    mmap_write_lock(dipc_global.mm);
    found = vm_unmapped_area(&wanted);
    if (IS_ERR_VALUE(found)) {
        wanted.low_limit = XPC_GLOBAL_WINDOW;
        found = vm_unmapped_area(&wanted);
    }
    mmap_write_unlock(dipc_global.mm);
    if (IS_ERR_VALUE(found))
        return 0;
    next_room = found + wanted.length;
    return found + PAGE_SIZE;
}

static vm_fault_t
no_more(const struct vm_special_mapping *mapping, struct vm_area_struct *area,
        struct vm_fault *fault)
{
    return VM_FAULT_SIGSEGV;
}

static bool
insert(u64 address, u64 size, void *pages, unsigned long flags)
{
    static const struct vm_special_mapping mapping = {"[dipc]",
                                                      .fault = no_more};
    struct vm_area_struct *area;
    u64 done;

    if (!pages)
        return mmap_region(NULL, address, size, flags, PFN_DOWN(address),
                           NULL) == address;
    area = _install_special_mapping(
        dipc_global.mm, address, size,
        flags | VM_MIXEDMAP | VM_SHARED | VM_MAYSHARE, &mapping);
    for (done = 0; !IS_ERR(area) && done < size; done += PAGE_SIZE) {
        if (vm_insert_page(area, address + done, virt_to_page(pages + done)))
            return false;
    }
    return !IS_ERR(area);
}

u64
dipc_map(u64 address, u64 size, void *pages, u64 attributes)
{
    unsigned long flags =
        (attributes & CODOMS_PROTECTION) >> CODOMS_PROT_SHIFT;
    bool mapped;

    if (!address)
        return 0;
    size = PAGE_ALIGN(size);
    mmap_write_lock(dipc_global.mm);
    mapped = insert(address, size, pages, flags | flags * VM_MAYREAD);
    mmap_write_unlock(dipc_global.mm);
    if (!mapped) {
        dipc_unmap(address, size);
        return 0;
    }
    codoms_pages_set(&dipc_global.space, address, address + size, attributes);
    return address;
}
