// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps VMFUNC's bytes out of a member's code. A page is scanned as it becomes
 * executable, and must have no way to change while it is.
 */

#include <linux/mman.h>
#include <linux/personality.h>
#include <linux/shm.h>
#include <linux/uaccess.h>

#include <asm/syscall.h>
#include <asm/unistd.h>

#include "units/skybridge/hooks.h"
#include "units/skybridge/sky.h"

#define MARGIN (XPC_VMFUNC_BYTES - 1)

long __x64_sys_mprotect(const struct pt_regs *regs);
long __x64_sys_mremap(const struct pt_regs *regs);
long __x64_sys_madvise(const struct pt_regs *regs);

bool sky_scans = true;

/* Between a look at a range and the change that the look allows. */
static DEFINE_MUTEX(code_lock);

typedef bool area_test(const struct vm_area_struct *area);

static bool
is_code(const struct vm_area_struct *area)
{
    return area->vm_flags & VM_EXEC;
}

/* Others can change its bytes. Nobody can write to a program that runs. */
static bool
is_aliased(const struct vm_area_struct *area)
{
    return area->vm_flags & VM_MAYSHARE ||
           (area->vm_file &&
            area->vm_file != rcu_access_pointer(area->vm_mm->exe_file));
}

static bool
is_open_code(const struct vm_area_struct *area)
{
    return is_code(area) && (area->vm_flags & VM_WRITE || is_aliased(area));
}

/* The first address from @start up to @end whose area passes, or @end. */
static u64
find(u64 start, u64 end, area_test *test)
{
    VMA_ITERATOR(areas, current->mm, start);
    struct vm_area_struct *area;
    u64 found = end;

    mmap_read_lock(current->mm);
    for_each_vma_range(areas, area, end)
    {
        if (test(area)) {
            found = max_t(u64, start, area->vm_start);
            break;
        }
    }
    mmap_read_unlock(current->mm);
    return found;
}

static bool
any(u64 start, u64 end, area_test *test)
{
    return start < end && find(start, end, test) < end;
}

/* Sealed pages cannot be written even through /proc, or by a debugger. */
static void
seal(u64 start, u64 end, bool all)
{
    VMA_ITERATOR(areas, current->mm, start);
    struct vm_area_struct *area;

    mmap_write_lock(current->mm);
    for_each_vma_range(areas, area, end)
    {
        if (all || is_code(area))
            area->vm_flags &= ~VM_MAYWRITE;
    }
    mmap_write_unlock(current->mm);
}

/* Linux makes every private mapping of memory or of a file with that right. */
static void
unseal(u64 start, u64 end)
{
    VMA_ITERATOR(areas, current->mm, start);
    struct vm_area_struct *area;

    mmap_write_lock(current->mm);
    for_each_vma_range(areas, area, end)
    {
        if (!(area->vm_flags & (VM_EXEC | VM_MAYSHARE)) &&
            (area->vm_file || vma_is_anonymous(area)))
            area->vm_flags |= VM_MAYWRITE;
    }
    mmap_write_unlock(current->mm);
}

/* With the two bytes on each side, where those are code. */
static bool
holds_vmfunc(u64 start, u64 end)
{
    u8 bytes[256];
    size_t size, i;
    u32 last = 0;

    start -= any(start - 1, start, is_code) ? MARGIN : 0;
    end += any(end, end + 1, is_code) ? MARGIN : 0;
    for (; start < end; start += size) {
        size = min(end - start, sizeof(bytes) - start % sizeof(bytes));
        /* Such a page lies past the end of its file, and cannot run. */
        if (copy_from_user(bytes, (void __user *)start, size))
            memset(bytes, 0, size);
        for (i = 0; i < size; i++) {
            last = last >> 8 | bytes[i] << 16;
            if (last == XPC_VMFUNC_WORD)
                return true;
        }
        cond_resched();
    }
    return false;
}

static bool
holds_strays(void)
{
    u64 page = 0;

    while ((page = find(page, TASK_SIZE_MAX, is_code)) < TASK_SIZE_MAX) {
        if (holds_vmfunc(page, page + PAGE_SIZE))
            return true;
        page += PAGE_SIZE;
    }
    return false;
}

long
sky_scan(void)
{
    if (any(0, TASK_SIZE_MAX, is_open_code))
        return XPC_EPERM;
    if (!holds_strays())
        return XPC_OK;
    mutex_lock(&code_lock);
    sky_rewrite();
    mutex_unlock(&code_lock);
    return holds_strays() ? XPC_EPERM : XPC_OK;
}

void
sky_seal_code(void)
{
    seal(0, TASK_SIZE_MAX, false);
}

/* The first scan spares the pages a change if they are refused. */
static long
make_code(u64 start, u64 end, u64 rights)
{
    long error;

    if (rights & ~(u64)(PROT_READ | PROT_EXEC) ||
        any(start, end, is_aliased) || holds_vmfunc(start, end))
        return -EACCES;
    error = sky_protect(start, end, PROT_READ);
    if (error)
        return error;
    seal(start, end, true);
    return holds_vmfunc(start, end) ? -EACCES
                                    : sky_protect(start, end, rights);
}

static long
change_range(struct pt_regs *regs, unsigned int nr, u64 start, u64 end)
{
    bool code = any(start, end, is_code);
    long error = 0;

    /* Two clean pages could hold the bytes between them. */
    if (nr == __NR_mremap)
        return code ? -EACCES : __x64_sys_mremap(regs);
    /* A page that is dropped comes back from its file. */
    if (nr == __NR_madvise)
        return code && ((int)regs->dx == MADV_DONTNEED ||
                        (int)regs->dx == MADV_DONTNEED_LOCKED)
                   ? -EACCES
                   : __x64_sys_madvise(regs);
    if (regs->dx & PROT_EXEC)
        return make_code(start, end, regs->dx);
    if (regs->dx & PROT_WRITE) {
        error = code ? sky_protect(start, end, PROT_READ) : 0;
        unseal(start, end);
    }
    return error ?: __x64_sys_mprotect(regs);
}

bool
sky_guard_code(struct pt_regs *regs, unsigned int nr, long *answer)
{
    u64 start = regs->di, size = regs->si;

    if (!sky_scans)
        return false;
    current->personality &= ~READ_IMPLIES_EXEC;
    *answer = -EACCES;
    switch (nr) {
    case __NR_mmap: return regs->dx & PROT_EXEC;
    case __NR_shmat: return regs->dx & SHM_EXEC;
    case __NR_mprotect:
    case __NR_mremap:
    case __NR_madvise:
        /* The call itself refuses what is not a range. */
        if (!PAGE_ALIGNED(start) || size > TASK_SIZE_MAX ||
            start > TASK_SIZE_MAX - size)
            return false;
        mutex_lock(&code_lock);
        *answer = change_range(regs, nr, start, start + PAGE_ALIGN(size));
        mutex_unlock(&code_lock);
        return true;
    default: return false;
    }
}
