/* SPDX-License-Identifier: GPL-2.0 */
/* Time-outs of calls. */
#ifndef XPC_DRIVER_CORE_DEADLINE_H
#define XPC_DRIVER_CORE_DEADLINE_H

#include "core/objects.h"

void xpc_deadlines_init(struct xpc_thread *thread);
long xpc_deadline_set(struct xpc_thread *thread, u64 cycles, u64 route);
/* Whether the time for the call that the thread is making has passed. */
bool xpc_deadline_missed(const struct xpc_thread *thread);
void xpc_deadlines_check(struct xpc_thread *thread);
void xpc_deadlines_free(struct xpc_thread *thread);

#endif /* XPC_DRIVER_CORE_DEADLINE_H */
