// SPDX-License-Identifier: GPL-2.0
/*
 * Ashmem-XPC, from section 4.3 of the XPC paper: a relay segment goes to
 * another process by its file descriptor, which Binder or a socket can carry.
 * A process may have several, and touching one makes it the thread's active
 * segment.
 */

#include <linux/anon_inodes.h>
#include <linux/file.h>

#include "units/xpc/ashmem.h"
#include "units/xpc/hooks.h"

/* No address is used twice in a job, so the file need not hold its segment. */
static const struct file_operations operations;

long
xpc_ashmem_create(struct xpc_thread *thread, u64 segment)
{
    long refusal = xpc_segment_share(thread, segment);
    int file;

    if (refusal)
        return refusal;
    file =
        anon_inode_getfd("[relay]", &operations, (void *)segment, O_CLOEXEC);
    return file < 0 ? XPC_ENOSPACE : file;
}

u64
xpc_ashmem_address(unsigned int number)
{
    struct file *file = fget(number);
    u64 address = 0;

    if (!file)
        return 0;
    if (file->f_op == &operations)
        address = (u64)file->private_data;
    fput(file);
    return address;
}

bool
xpc_ashmem_missed(const struct xpc_thread *thread,
                  const struct xpc_fault *fault)
{
    return thread->in->xpc.has_ashmem && !xpc_linked(thread) &&
           (fault->cause == XPC_FAULT_LOAD ||
            fault->cause == XPC_FAULT_STORE) &&
           fault->detail - XPC_RELAY_WINDOW < XPC_RELAY_WINDOW_BYTES;
}

bool
xpc_ashmem_switch(struct xpc_thread *thread)
{
    const struct xpc_fault *fault = &thread->raised.fault;

    return xpc_ashmem_missed(thread, fault) &&
           !xpc_segment_activate(thread, fault->detail);
}
