/* SPDX-License-Identifier: GPL-2.0 */
/* The end of a process. A status is as wait() gives it. */
#ifndef XPC_DRIVER_CORE_DEATH_H
#define XPC_DRIVER_CORE_DEATH_H

#include "core/objects.h"

/* It may give up the lock for a while. */
void xpc_await_stranded(struct xpc_process *dead);
void xpc_process_kill(struct xpc_process *process, int status);
/* For its own threads. */
void xpc_process_end(struct xpc_process *process, int status);

#endif /* XPC_DRIVER_CORE_DEATH_H */
