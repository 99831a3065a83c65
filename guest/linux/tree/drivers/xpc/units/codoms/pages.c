// SPDX-License-Identifier: GPL-2.0
/*
 * The attributes that CODOMs adds to pages. Every address starts in the
 * default domain, and goes back there when it is unmapped. The engine checks a
 * page's protection before its domain, so that is copied too; where it is not,
 * the page table has the last word.
 */

#include <linux/smp.h>
#include <linux/uaccess.h>

#include "units/codoms/codoms.h"
#include "units/codoms/hooks.h"

#define TAG (CODOMS_TAGS - 1)

/* Both instructions act on the space that the core is in. */
static u64
enter(const struct codoms_space *space)
{
    u64 before = xpc_get(XPC_REG_SPACE);

    xpc_set(XPC_REG_SPACE, space->tag);
    return before;
}

static u64
read_page(u64 address)
{
    return XPC_INSTRUCTION(XPC_OP_PAGE_READ, address, 0);
}

static void
write_pages(u64 start, u64 end, u64 attributes)
{
    XPC_INSTRUCTION3(XPC_OP_PAGE_WRITE, start, end - start, attributes);
}

u32
codoms_tag_at(const struct codoms_space *space, u64 address)
{
    u64 before = enter(space);
    u32 tag = codoms_own_tag_at(address);

    xpc_set(XPC_REG_SPACE, before);
    return tag;
}

bool
codoms_pages_are(const struct codoms_space *space, u32 tag, u64 start, u64 end)
{
    u64 before = enter(space);

    while (start < end && codoms_own_tag_at(start) == tag)
        start += PAGE_SIZE;
    xpc_set(XPC_REG_SPACE, before);
    return start >= end;
}

void
codoms_pages_set(const struct codoms_space *space, u64 start, u64 end,
                 u64 attributes)
{
    u64 before = enter(space);

    write_pages(start, end, attributes);
    xpc_set(XPC_REG_SPACE, before);
}

/* Replaces the bits of @mask, a run of like pages at a time. */
static void
change(const struct codoms_space *space, u64 start, u64 end, u64 mask,
       u64 bits)
{
    u64 before = enter(space), stop, old;

    for (; start < end; start = stop) {
        old = read_page(start);
        for (stop = start + PAGE_SIZE; stop < end && read_page(stop) == old;)
            stop += PAGE_SIZE;
        write_pages(start, stop, (old & ~mask) | bits);
    }
    xpc_set(XPC_REG_SPACE, before);
}

/* As in the page table, whatever can be written or run can be read. */
static u64
protection_of(unsigned long vm_flags)
{
    u64 flags = (vm_flags & VM_ACCESS_FLAGS) << CODOMS_PROT_SHIFT;

    return flags ? flags | CODOMS_PAGE_READ : 0;
}

void
codoms_pages_init(const struct xpc_process *process)
{
    const struct codoms_space *space = process->codoms.space;
    VMA_ITERATOR(areas, process->mm, process->start);
    const u32 tag = process->codoms.tag;
    struct vm_area_struct *area;

    codoms_pages_set(space, process->start, process->end,
                     tag | CODOMS_PROTECTION);
    for_each_vma_range(areas, area, process->end)
        codoms_pages_set(space, area->vm_start, area->vm_end,
                         tag | protection_of(area->vm_flags));
}

void
codoms_pages_stop_execution(const struct xpc_process *process)
{
    VMA_ITERATOR(areas, process->mm, process->start);
    struct vm_area_struct *area;

    for_each_vma_range(areas, area, process->end)
    {
        if (area->vm_flags & VM_EXEC)
            change(process->codoms.space, area->vm_start, area->vm_end,
                   CODOMS_PAGE_EXECUTE, 0);
    }
}

void
codoms_pages_drop(const struct codoms_space *space)
{
    codoms_pages_set(space, 0, 0, 0);
}

/* NULL unless it is the thread's process that has made the change. */
static const struct codoms_space *
space_of(const struct mm_struct *mm, u64 address)
{
    const struct xpc_process *process = current->xpc->in;

    return mm == current->mm && xpc_owns(process, address, 1)
               ? process->codoms.space
               : NULL;
}

void
codoms_unmapped(struct mm_struct *mm, u64 start, u64 end)
{
    const struct codoms_space *space = space_of(mm, start);

    if (space)
        codoms_pages_set(space, start, end,
                         current->xpc->in->codoms.tag | CODOMS_PROTECTION);
}

void
codoms_protected(struct vm_area_struct *area)
{
    const struct codoms_space *space = space_of(area->vm_mm, area->vm_start);

    if (space)
        change(space, area->vm_start, area->vm_end, CODOMS_PROTECTION,
               protection_of(area->vm_flags));
}

static long
check_move(const struct codoms_space *space, u32 from, u64 start, u64 end,
           bool storage)
{
    struct vm_area_struct *area;
    u64 at;

    /* A second mapping of the same memory could forge a capability. */
    for (at = start; at < end; at = area->vm_end) {
        area = vma_lookup(current->mm, at);
        if (!area || (storage && (area->vm_flags & VM_SHARED ||
                                  !(area->vm_flags & VM_WRITE))))
            return XPC_EINVAL;
    }
    return codoms_pages_are(space, from, start, end) ? XPC_OK : XPC_EPERM;
}

static void
retag(const struct codoms_space *space, u64 start, u64 end, u64 bits)
{
    VMA_ITERATOR(areas, current->mm, start);
    struct vm_area_struct *area;

    for_each_vma_range(areas, area, end)
        change(space, max_t(u64, start, area->vm_start),
               min_t(u64, end, area->vm_end), TAG | CODOMS_PROTECTION,
               bits | protection_of(area->vm_flags));
}

long
codoms_pages_move(const struct codoms_space *space, u32 to, u32 from,
                  u64 start, u64 size, bool storage)
{
    u64 end = PAGE_ALIGN(start + size), bits = to;
    long refusal = codoms_may_move_pages(start, size, start < TASK_SIZE_MAX);

    if (refusal)
        return refusal;
    mmap_read_lock(current->mm);
    refusal = check_move(space, from, start, end, storage);
    if (!refusal && storage) {
        /* Nobody may touch the pages until they hold only zeroes. */
        change(space, start, end, CODOMS_PROTECTION, 0);
        mmap_read_unlock(current->mm);
        kick_all_cpus_sync();
        codoms_act_for(current->xpc, 0);
        if (clear_user((void __user *)start, end - start))
            refusal = XPC_EINVAL;
        mmap_read_lock(current->mm);
        retag(space, start, end, refusal ? from : bits | CODOMS_PAGE_STORAGE);
    } else if (!refusal) {
        retag(space, start, end, bits);
    }
    mmap_read_unlock(current->mm);
    kick_all_cpus_sync();
    return refusal;
}
