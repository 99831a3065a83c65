// SPDX-License-Identifier: GPL-2.0
/*
 * How a process comes into the global address space, and leaves it. Linux
 * loads the program as ever, but at its block's addresses. It then moves over.
 */

#include <linux/binfmts.h>
#include <linux/elf.h>
#include <linux/file.h>
#include <linux/mman.h>
#include <linux/personality.h>
#include <linux/sched/coredump.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>

#include "core/lock.h"
#include "core/process.h"
#include "core/thread.h"
#include "core/visit.h"
#include "units/codoms/dipc.h"
#include "units/codoms/hooks.h"

static unsigned long (*usual_search)(struct file *, unsigned long,
                                     unsigned long, unsigned long,
                                     unsigned long);

static void *
read_part(struct file *file, loff_t from, size_t size)
{
    void *part = size <= SZ_64K ? kmalloc(size, GFP_KERNEL) : NULL;

    if (part && kernel_read(file, part, size, &from) == size)
        return part;
    kfree(part);
    return NULL;
}

/* <xpc/dipc.h> leaves this section in a program. */
static bool
uses_domains(struct linux_binprm *program)
{
    static const char name[] = "xpc_uses_domains";
    const struct elfhdr *header = (void *)program->buf;
    struct elf_shdr *sections = NULL, *names;
    bool found = false;
    char *text = NULL;
    unsigned int i;

    if (header->e_shstrndx < header->e_shnum)
        sections = read_part(program->file, header->e_shoff,
                             header->e_shnum * sizeof(*sections));
    if (sections) {
        names = &sections[header->e_shstrndx];
        text = read_part(program->file, names->sh_offset, names->sh_size);
    }
    for (i = 0; text && !found && i < header->e_shnum; i++)
        found = sections[i].sh_name + sizeof(name) <= names->sh_size &&
                !memcmp(text + sections[i].sh_name, name, sizeof(name));
    kfree(text);
    kfree(sections);
    return found;
}

/* A process maps only its own block. */
static unsigned long
search_block(struct file *file, unsigned long hint, unsigned long length,
             unsigned long offset, unsigned long flags)
{
    const struct xpc_process *process =
        current->xpc ? current->xpc->in : current->mm->xpc;
    struct vm_unmapped_area_info wanted = {VM_UNMAPPED_AREA_TOPDOWN, length};

    if (!process)
        return -ENOMEM;
    if (flags & MAP_FIXED)
        return xpc_owns(process, hint, length) ? hint : -EINVAL;
    wanted.low_limit = process->start + XPC_BLOCK_MAPPINGS;
    wanted.high_limit = process->start + XPC_BLOCK_MAPPINGS_END;
    return vm_unmapped_area(&wanted);
}

long
dipc_loading(struct linux_binprm *program, struct xpc_places *places)
{
    const bool asked = current->personality & XPC_PERSONALITY_GLOBAL;
    struct xpc_process *process;
    long refusal;

    current->personality &= ~XPC_PERSONALITY_GLOBAL;
    if (((struct elfhdr *)program->buf)->e_type != ET_DYN ||
        !(asked || uses_domains(program)))
        return XPC_OK;
    xpc_lock();
    process = xpc_own_process();
    refusal = PTR_ERR_OR_ZERO(process) ?: dipc_admit(process);
    xpc_unlock();
    if (refusal)
        return refusal;
    *places = (struct xpc_places){process->start,
                                  process->start + XPC_BLOCK_STACK_TOP};
    usual_search = current->mm->get_unmapped_area;
    current->mm->get_unmapped_area = search_block;
    return XPC_OK;
}

/* The first program's becomes everyone's, so it must be nobody's. */
static void
adopt(struct mm_struct *mm)
{
    mmget(mm);
    dipc_global.mm = mm;
    /* brk fails, and every C library then maps its heap. */
    mm->start_brk = mm->brk = TASK_SIZE_MAX;
    mm->arg_start = mm->arg_end = mm->env_start = mm->env_end = 0;
    set_mm_exe_file(mm, NULL);
    /* Or whoever may trace one process could read them all. */
    set_dumpable(mm, SUID_DUMP_DISABLE);
}

/* Only the stack and the end of the data have pages of their own so far. */
static long
copy_area(struct vm_area_struct *area, struct mm_struct *to)
{
    struct vm_area_struct *copy = vm_area_dup(area);
    unsigned long at;
    struct page *page;
    int error;

    if (!copy)
        return XPC_ENOSPACE;
    copy->vm_mm = to;
    copy->anon_vma = NULL;
    mmap_write_lock(to);
    error = insert_vm_struct(to, copy);
    if (!error) {
        if (copy->vm_file)
            get_file(copy->vm_file);
        vm_stat_account(to, copy->vm_flags, vma_pages(copy));
    }
    mmap_write_unlock(to);
    if (error) {
        vm_area_free(copy);
        return XPC_ENOSPACE;
    }
    for (at = area->vm_start; area->anon_vma && at < area->vm_end;
         at += PAGE_SIZE) {
        page = follow_page(area, at, 0);
        if (!IS_ERR_OR_NULL(page) && PageAnon(page) &&
            access_remote_vm(to, at, page_address(page), PAGE_SIZE,
                             FOLL_WRITE | FOLL_FORCE) != PAGE_SIZE)
            return XPC_ENOSPACE;
    }
    return XPC_OK;
}

static long
move_over(struct xpc_process *process)
{
    struct mm_struct *own = process->mm, *global = dipc_global.mm;
    VMA_ITERATOR(areas, own, 0);
    struct vm_area_struct *area;
    long refusal = XPC_OK;

    mmap_read_lock(own);
    for_each_vma(areas, area) refusal = refusal ?: copy_area(area, global);
    mmap_read_unlock(own);
    if (refusal)
        return refusal;
    mmget(global);
    mmgrab(global);
    process->mm = global;
    local_irq_disable();
    xpc_use(global, current->files, current->fs);
    local_irq_enable();
    mmput(own);
    mmdrop(own);
    return XPC_OK;
}

static long
join(struct xpc_process *process)
{
    long refusal;

    process->vdso = (void __force *)process->mm->context.vdso;
    if (xpc_process_share(process))
        return XPC_ENOSPACE;
    if (!dipc_global.mm)
        adopt(process->mm);
    else if (move_over(process))
        return XPC_ENOSPACE;
    refusal = codoms_settle_in(process, &dipc_global.space);
    if (refusal || xa_insert(&dipc_global.members, process->codoms.id, process,
                             GFP_KERNEL))
        return XPC_ENOSPACE;
    process->codoms.space = &dipc_global.space;
    process->unit = XPC_UNIT_codoms;
    mmap_read_lock(process->mm);
    codoms_pages_init(process);
    mmap_read_unlock(process->mm);
    return xpc_thread_conform();
}

long
dipc_loaded(void)
{
    struct xpc_process *process;
    long refusal;

    xpc_lock();
    process = current->mm->xpc;
    refusal = process ? join(process) : XPC_EDEAD;
    xpc_unlock();
    return refusal;
}

/* A child of fork has a copy of its parent's block, and is outside the space.
 */
void
dipc_cloned(struct task_struct *child)
{
    const struct xpc_thread *parent = current->xpc;

    if (!parent || !parent->codoms.block || child->mm == current->mm)
        return;
    child->mm->get_unmapped_area = usual_search;
    child->mm->context.vdso = (void __force __user *)parent->home->vdso;
    set_dumpable(child->mm, SUID_DUMP_USER);
}

/* A thread that is in a proxy or a deeper callee faults on reaching its code.
 */
void
dipc_ending(struct xpc_process *dead)
{
    if (!dead->codoms.id || !xa_erase(&dipc_global.members, dead->codoms.id))
        return;
    mmap_read_lock(dead->mm);
    codoms_pages_stop_execution(dead);
    mmap_read_unlock(dead->mm);
    xpc_announce();
}

void
dipc_released(struct xpc_process *dead)
{
    if (dead->codoms.id && dipc_dismiss(dead)) {
        dipc_free_proxies();
        dipc_close();
    }
}
