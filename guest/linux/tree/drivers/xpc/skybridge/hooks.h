/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the rest of the driver asks about SkyBridge. Only x86 has it: elsewhere
 * xpc_bridged() is a constant, and none of these is ever called.
 */
#ifndef XPC_SKY_HOOKS_H
#define XPC_SKY_HOOKS_H

#include <linux/types.h>

struct pt_regs;
struct sky_member;
struct xpc_process;
struct xpc_thread;

/* skybridge.scan */
extern bool sky_scans;

/* These five need no lock. */
struct xpc_process *sky_identify(u64 identity_page);
bool sky_away(const struct xpc_thread *thread);
/* In the trampoline, where a call is half made. */
bool sky_passing(const struct xpc_thread *thread);
/* For an address that has faulted. The client chose the buffer's size. */
bool sky_past_buffer(u64 address);
/* True if it has answered a system call that could make code. */
bool sky_guard_code(struct pt_regs *regs, unsigned int nr, long *answer);

void sky_equip(struct xpc_thread *thread);
u64 sky_depth(const struct xpc_thread *thread);
bool sky_called_from(const struct xpc_thread *thread, u64 depth,
                     const struct xpc_process *process);
u64 sky_grace_above(const struct xpc_thread *thread, u64 depth);
/* Leaves at most @depth calls open. With U64_MAX, fails only the last. */
void sky_unwind(struct xpc_thread *thread, long status, u64 depth);
void sky_drop(struct sky_member *dead);
void sky_release(void);

#endif /* XPC_SKY_HOOKS_H */
