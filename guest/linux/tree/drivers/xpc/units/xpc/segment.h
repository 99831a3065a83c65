/* SPDX-License-Identifier: GPL-2.0 */
/* Relay segments. */
#ifndef XPC_DRIVER_XPC_SEGMENT_H
#define XPC_DRIVER_XPC_SEGMENT_H

#include "units/xpc/tables.h"

void xpc_segments_reset(void);
struct xpc_relay xpc_active_relay(const struct xpc_thread *thread);
void xpc_install_relay(struct xpc_thread *thread, struct xpc_relay relay);
long xpc_segment_alloc(struct xpc_thread *thread, u64 size, long slot);
long xpc_segment_free(struct xpc_thread *thread, u64 address);
long xpc_segment_protect(struct xpc_thread *thread, u64 rights);
long xpc_segment_slot(struct xpc_process *process, u64 address);
/* These four are for ashmem.c. Between a give and a take, nobody has it. */
long xpc_segment_share(struct xpc_thread *thread, u64 address);
long xpc_segment_give(struct xpc_thread *thread, u64 address);
long xpc_segment_take(struct xpc_thread *thread, u64 address);
long xpc_segment_activate(struct xpc_thread *thread, u64 inside);
/* The thread is losing its active segment. xpc_segments_settle() follows. */
void xpc_segment_drop(struct xpc_thread *thread);
void xpc_segments_settle(struct xpc_thread *thread);
void xpc_segments_disown(struct xpc_process *dead);

#endif /* XPC_DRIVER_XPC_SEGMENT_H */
