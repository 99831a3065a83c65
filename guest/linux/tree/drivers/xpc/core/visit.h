/* SPDX-License-Identifier: GPL-2.0 */
/* Serving a thread with another process's resources. */
#ifndef XPC_DRIVER_CORE_VISIT_H
#define XPC_DRIVER_CORE_VISIT_H

#include "core/objects.h"

/* Both for the current thread, with interrupts off. */
void xpc_use(struct mm_struct *mm, struct files_struct *files,
             struct fs_struct *fs);
void xpc_visit(struct xpc_thread *thread, struct xpc_process *process);
/* The kernel has itself moved the current thread, and set its registers. */
void xpc_arrive(struct xpc_thread *thread, struct xpc_process *process);

#endif /* XPC_DRIVER_CORE_VISIT_H */
