// SPDX-License-Identifier: GPL-2.0
/* A handle as a file descriptor, which a Unix socket can carry. */

#include <linux/anon_inodes.h>
#include <linux/file.h>
#include <linux/slab.h>

#include "core/job.h"
#include "units/codoms/dipc.h"

/* What a handle names lasts as long as its space, so this holds nothing. */
struct parcel
{
    union codoms_handle handle;
    u64 generation;
    long reader;
};

static int
release(struct inode *inode, struct file *file)
{
    kfree(file->private_data);
    return 0;
}

static const struct file_operations operations = {.release = release};

long
codoms_handle_to_file(struct xpc_thread *thread, u64 handle, long reader)
{
    const struct parcel wanted = {codoms_handle(thread->in, handle),
                                  dipc_global.generation, reader};
    struct xpc_process *process;
    struct parcel *parcel;
    int file;

    if (!wanted.handle.bits || (reader != DIPC_ANYONE &&
                                xpc_job_find(reader, &process) == XPC_ENOENT))
        return XPC_ENOENT;
    parcel = kmemdup(&wanted, sizeof(wanted), GFP_KERNEL_ACCOUNT);
    if (!parcel)
        return XPC_ENOSPACE;
    file = anon_inode_getfd("[dipc]", &operations, parcel, O_CLOEXEC);
    if (file >= 0)
        return file;
    kfree(parcel);
    return XPC_ENOSPACE;
}

long
codoms_handle_from_file(struct xpc_thread *thread, unsigned int number)
{
    struct file *file = fget(number);
    struct parcel parcel = {};

    if (!file)
        return XPC_EINVAL;
    if (file->f_op == &operations)
        parcel = *(struct parcel *)file->private_data;
    fput(file);
    if (!parcel.handle.bits)
        return XPC_EINVAL;
    if (parcel.generation != dipc_global.generation)
        return XPC_EDEAD;
    if (parcel.reader != DIPC_ANYONE &&
        parcel.reader != xpc_job_place(thread->in))
        return XPC_EPERM;
    return codoms_add_handle(thread->in, parcel.handle);
}
