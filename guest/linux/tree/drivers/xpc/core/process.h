/* SPDX-License-Identifier: GPL-2.0 */
/* The life of a process. */
#ifndef XPC_DRIVER_CORE_PROCESS_H
#define XPC_DRIVER_CORE_PROCESS_H

#include "core/objects.h"

extern struct list_head xpc_processes, xpc_threads;

/* NULL if it has made no kernel call. Under the lock, or under RCU's. */
struct xpc_process *xpc_process_of(const struct task_struct *task);
/* Its address space is about to be others' too, and so no longer names it. */
long xpc_process_share(struct xpc_process *process);
/* It has ended, and no task leads to it any more. */
void xpc_process_forget(struct xpc_process *process);
/* The current task's, made if need be. An ERR_PTR holds an XPC_E code. */
struct xpc_process *xpc_own_process(void);
long xpc_process_lend(struct xpc_process *process);
void xpc_process_put(struct xpc_process *process);
void xpc_take_released(struct list_head *released);
/* Without the lock. */
void xpc_free_released(struct list_head *released);

#endif /* XPC_DRIVER_CORE_PROCESS_H */
