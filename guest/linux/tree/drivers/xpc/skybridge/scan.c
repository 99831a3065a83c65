// SPDX-License-Identifier: GPL-2.0
/* Looks for VMFUNC's bytes, at any offset, in a process that wants to join. */

#include <linux/uaccess.h>

#include "sky.h"

/* The first executable page at or above @address, or 0. */
static u64
next_page(u64 address)
{
    VMA_ITERATOR(areas, current->mm, address);
    struct vm_area_struct *area;
    u64 found = 0;

    mmap_read_lock(current->mm);
    for_each_vma(areas, area)
    {
        if (area->vm_flags & VM_EXEC) {
            found = max_t(u64, address, area->vm_start);
            break;
        }
    }
    mmap_read_unlock(current->mm);
    return found;
}

long
sky_scan(void)
{
    u8 *bytes = xpc_alloc(PAGE_SIZE);
    u64 page, expected = PAGE_SIZE;
    unsigned int i;
    u32 last = 0;

    if (!bytes)
        return XPC_ENOSPACE;
    while (last != XPC_VMFUNC_WORD && (page = next_page(expected))) {
        if (page != expected)
            last = 0;
        expected = page + PAGE_SIZE;
        /* Such a page lies past the end of its file, and cannot run. */
        if (copy_from_user(bytes, (void __user *)page, PAGE_SIZE))
            memset(bytes, 0, PAGE_SIZE);
        for (i = 0; i < PAGE_SIZE && last != XPC_VMFUNC_WORD; i++)
            last = last >> 8 | bytes[i] << 16;
        cond_resched();
    }
    xpc_free(bytes);
    return last == XPC_VMFUNC_WORD ? XPC_EPERM : XPC_OK;
}
