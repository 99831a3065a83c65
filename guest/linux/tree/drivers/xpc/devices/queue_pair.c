// SPDX-License-Identifier: GPL-2.0
/*
 * /dev/xpc-nic, the simulator's network card. A program maps its memory, and
 * may drive it itself or have the driver here do that. It runs while it is
 * open.
 */

#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>

#include <mem/xpc_engine/devices/queue_pair.h>

#include "core/host.h"
#include "core/main.h"
#include "core/memory.h"

static DEFINE_MUTEX(lock);
static DEFINE_SPINLOCK(driving);
static struct qp_memory *memory;
static unsigned int users;

static int
card_open(struct inode *inode, struct file *file)
{
    int error = 0;

    mutex_lock(&lock);
    if (!users && (memory = xpc_alloc_pages(sizeof(*memory))))
        xpc_host_order(QP_TAG, memory);
    if (memory)
        users++;
    else
        error = -ENOMEM;
    mutex_unlock(&lock);
    return error;
}

static int
card_release(struct inode *inode, struct file *file)
{
    mutex_lock(&lock);
    if (!--users) {
        xpc_host_note(QP_TAG, 0);
        xpc_free_pages(memory, sizeof(*memory));
    }
    mutex_unlock(&lock);
    return 0;
}

static int
card_map(struct file *file, struct vm_area_struct *area)
{
    const unsigned long pages = PFN_UP(sizeof(*memory));

    if (!(area->vm_flags & VM_SHARED) || area->vm_pgoff > pages ||
        vma_pages(area) > pages - area->vm_pgoff)
        return -EINVAL;
    return remap_pfn_range(area, area->vm_start,
                           PHYS_PFN(__pa(memory)) + area->vm_pgoff,
                           area->vm_end - area->vm_start, area->vm_page_prot);
}

static long
card_ioctl(struct file *file, unsigned int command, unsigned long operation)
{
    long answer;

    if (command != QP_IOCTL)
        return -ENOTTY;
    spin_lock(&driving);
    answer = qp_operate(&memory->queues, operation);
    spin_unlock(&driving);
    return answer;
}

static const struct file_operations operations = {
    .open = card_open,
    .release = card_release,
    .mmap = card_map,
    .unlocked_ioctl = card_ioctl,
};

static struct miscdevice device = {
    .minor = MISC_DYNAMIC_MINOR,
    .name = QP_DEVICE,
    .fops = &operations,
};

static int __init
card_init(void)
{
    return xpc_on_gem5 && xpc_present ? misc_register(&device) : 0;
}
late_initcall(card_init);
