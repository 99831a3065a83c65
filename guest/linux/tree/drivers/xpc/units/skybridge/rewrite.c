// SPDX-License-Identifier: GPL-2.0
/*
 * Rewrites the code of a process that registers. The simulator makes the
 * patch, from the program's file.
 */

#include <linux/auxvec.h>
#include <linux/file.h>
#include <linux/mman.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include <mem/xpc_engine/units/skybridge/patch.h>

#include "core/host.h"
#include "core/lock.h"
#include "units/skybridge/sky.h"

#define FILE_BYTES_MAX SZ_1G

long __x64_sys_mprotect(const struct pt_regs *regs);

static u64
entry_point(void)
{
    const unsigned long *pair = current->mm->saved_auxv;

    while (pair[0] != AT_NULL && pair[0] != AT_ENTRY)
        pair += 2;
    return pair[1];
}

static u64
map_room(u64 entry)
{
    u64 room = entry;

    do {
        room = sky_next_room(entry, room);
    } while (room &&
             vm_mmap(NULL, room, SKY_ROOM_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE,
                     0) != room);
    return room;
}

/* For vfree(). */
static struct sky_patch *
order_patch(u64 entry, u64 room)
{
    struct file *program = get_mm_exe_file(current->mm);
    const u64 bytes = i_size_read(file_inode(program));
    const u64 count = PFN_UP(max_t(u64, bytes, sizeof(struct sky_patch)));
    struct sky_order *order = NULL;
    void *buffer = NULL;
    loff_t at = 0;
    bool made;
    u64 i;

    if (bytes <= FILE_BYTES_MAX) {
        order = kmalloc(sizeof(*order) + count * sizeof(u64), GFP_KERNEL);
        buffer = vmalloc(count * PAGE_SIZE);
    }
    made =
        order && buffer && kernel_read(program, buffer, bytes, &at) == bytes;
    if (made) {
        *order = (struct sky_order){entry, room, bytes};
        for (i = 0; i < count; i++)
            ((u64 *)(order + 1))[i] =
                PFN_PHYS(vmalloc_to_pfn(buffer + i * PAGE_SIZE));
        xpc_host_order(XPC_PATCH_TAG, order);
        made = order->bytes;
    }
    fput(program);
    kfree(order);
    if (!made)
        vfree(buffer);
    return made ? buffer : NULL;
}

long
sky_protect(u64 start, u64 end, u64 rights)
{
    const struct pt_regs regs = {.di = start, .si = end - start, .dx = rights};

    return __x64_sys_mprotect(&regs);
}

struct edit_list
{
    const struct sky_patch *patch;
    struct page *pages[SKY_EDITS_MAX];
};

static int
write_edits(void *data)
{
    const struct edit_list *list = data;
    const struct sky_edit *edits = list->patch->edits;
    u64 i;

    for (i = 0; i < list->patch->count; i++)
        ((u8 *)page_address(
            list->pages[i]))[offset_in_page(edits[i].address)] = edits[i].byte;
    return 0;
}

/* The process gets pages of its own, and no thread sees half an instruction.
 */
static bool
edit_code(const struct sky_patch *patch)
{
    struct edit_list *list = vmalloc(sizeof(*list));
    u64 pinned = 0;

    if (!list)
        return false;
    list->patch = patch;
    while (pinned < patch->count &&
           pin_user_pages_unlocked(patch->edits[pinned].address, 1,
                                   &list->pages[pinned],
                                   FOLL_WRITE | FOLL_FORCE) == 1)
        pinned++;
    if (pinned == patch->count)
        xpc_stopped(write_edits, list);
    unpin_user_pages_dirty_lock(list->pages, pinned, true);
    vfree(list);
    return pinned == patch->count;
}

void
sky_rewrite(void)
{
    const u64 entry = entry_point(), room = xpc_on_gem5 ? map_room(entry) : 0;
    struct sky_patch *patch = room ? order_patch(entry, room) : NULL;
    const bool done =
        patch &&
        !copy_to_user((void __user *)room, patch->room, SKY_ROOM_BYTES) &&
        !sky_protect(room, room + PAGE_SIZE, PROT_READ) &&
        !sky_protect(room + PAGE_SIZE, room + SKY_ROOM_BYTES,
                     PROT_READ | PROT_EXEC) &&
        edit_code(patch);

    if (room && !done)
        vm_munmap(room, SKY_ROOM_BYTES);
    vfree(patch);
}
