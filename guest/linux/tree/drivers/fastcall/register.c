// SPDX-License-Identifier: GPL-2.0
/* Maps a fastcall's pages, and then publishes its entry. */

#include <linux/export.h>
#include <linux/mutex.h>
#include <linux/smp.h>
#include <linux/uaccess.h>
#include <linux/xpc.h>

#include "register.h"
#include "space.h"

static DEFINE_MUTEX(registration_lock);

/* Returns the offset of a new region, which follows an unmapped page. */
static long
reserve(struct fastcall_space *space, size_t size)
{
    const unsigned long start = space->end + PAGE_SIZE;

    if (start + PAGE_ALIGN(size) > FASTCALL_TEXT)
        return -ENOMEM;
    space->end = start + PAGE_ALIGN(size);
    return start;
}

static int
add_private(struct fastcall_space *space,
            const struct fastcall_request *request,
            struct fastcall_registration *made)
{
    const long start = reserve(space, request->private_size);

    if (start < 0)
        return start;
    for (size_t done = 0; done < request->private_size; done += PAGE_SIZE) {
        void *const page =
            fastcall_map_new(&space->tables, start + done, FASTCALL_PAGE_DATA);

        if (!page)
            return -ENOMEM;
        if (!done && request->initial)
            memcpy(page, request->initial, request->initial_size);
    }
    made->private_pages = FASTCALL_SPACE + start;
    return 0;
}

static int
add_device(struct fastcall_space *space, phys_addr_t page,
           struct fastcall_registration *made)
{
    const long start = reserve(space, PAGE_SIZE);

    if (start < 0)
        return start;
    made->device = FASTCALL_SPACE + start;
    return fastcall_map(&space->tables, start, page, FASTCALL_PAGE_DEVICE);
}

/* With no pages to fault in, one that the process discards gives SIGBUS. */
static struct page *no_pages[] = {NULL};
static const struct vm_special_mapping shared_mapping = {.name = "[fastcall]",
                                                         .pages = no_pages};

/* The space keeps its alias whatever the process does to its own mapping. */
static int
map_twice(struct fastcall_space *space, unsigned long start, size_t size,
          struct fastcall_registration *made)
{
    const unsigned long address = get_unmapped_area(NULL, 0, size, 0, 0);
    struct vm_area_struct *vma;
    int error = 0;

    if (IS_ERR_VALUE(address))
        return address;
    vma = _install_special_mapping(current->mm, address, size,
                                   VM_READ | VM_WRITE | VM_SHARED |
                                       VM_MAYREAD | VM_MAYWRITE | VM_MAYSHARE |
                                       VM_MIXEDMAP | VM_DONTCOPY,
                                   &shared_mapping);
    if (IS_ERR(vma))
        return PTR_ERR(vma);
    for (size_t done = 0; done < size && !error; done += PAGE_SIZE) {
        void *const page =
            fastcall_map_new(&space->tables, start + done, FASTCALL_PAGE_DATA);

        error = page ? vm_insert_page(vma, address + done, virt_to_page(page))
                     : -ENOMEM;
    }
    if (error)
        do_munmap(current->mm, address, size, NULL);
    made->shared = address;
    made->shared_alias = FASTCALL_SPACE + start;
    return error;
}

static int
add_shared(struct fastcall_space *space, size_t size,
           struct fastcall_registration *made)
{
    const long start = reserve(space, size);
    int error;

    if (start < 0)
        return start;
    if (mmap_write_lock_killable(current->mm))
        return -EINTR;
    error = map_twice(space, start, PAGE_ALIGN(size), made);
    mmap_write_unlock(current->mm);
    return error;
}

static void
publish(struct fastcall_space *space, const struct fastcall_request *request,
        const struct fastcall_registration *made)
{
    struct fastcall_entry *const entry =
        &space->table[made->index / ENTRIES_PER_PAGE]
                     [made->index % ENTRIES_PER_PAGE];

    entry->function = request->function;
    entry->shared = (void *)made->shared_alias;
    entry->shared_size = request->shared_size;
    entry->private = (void *)made->private_pages;
    entry->device = (void *)made->device;
    entry->flags = request->flags;
    entry->stack = fastcall_stack_key();
    /*
     * The dispatcher has no barrier. But a fastcall runs with interrupts off,
     * so one that starts after this interrupt sees all of the above.
     */
    kick_all_cpus_sync();
    WRITE_ONCE(entry->code, request->code);
    ++space->used_entries;
}

/* Pages that a failed attempt has mapped stay until the process ends. */
static int
register_locked(const struct fastcall_request *request,
                struct fastcall_registration __user *result)
{
    struct fastcall_space *const space = fastcall_space_of(current->mm);
    struct fastcall_registration made = {.shared_size = request->shared_size,
                                         .private_size = request->private_size,
                                         .flags = request->flags};
    int error = 0;

    if (!space)
        return -ENOMEM;
    if (space->used_entries == FASTCALL_ENTRIES)
        return -ENOSPC;
    made.index = space->used_entries;
    if (request->private_size)
        error = add_private(space, request, &made);
    if (!error && request->device)
        error = add_device(space, request->device, &made);
    if (!error && request->shared_size)
        error = add_shared(space, request->shared_size, &made);
    if (!error && copy_to_user(result, &made, sizeof(made)))
        error = -EFAULT;
    if (!error)
        publish(space, request, &made);
    return error;
}

int
fastcall_register(const struct fastcall_request *request,
                  struct fastcall_registration __user *result)
{
    int error;

    /* The table goes with the address space, and others would have it too. */
    if (xpc_shares_space())
        return -EPERM;
    if (request->shared_size > FASTCALL_SHARED_MAX ||
        request->private_size > FASTCALL_PRIVATE_MAX)
        return -E2BIG;
    if (request->initial_size > min(request->private_size, PAGE_SIZE))
        return -EINVAL;
    if (mutex_lock_killable(&registration_lock))
        return -EINTR;
    error = register_locked(request, result);
    mutex_unlock(&registration_lock);
    return error;
}
EXPORT_SYMBOL_GPL(fastcall_register);
