/* SPDX-License-Identifier: GPL-2.0 */
/* Signals that a thread causes. None of these needs the lock. */
#ifndef XPC_DRIVER_CORE_SIGNAL_H
#define XPC_DRIVER_CORE_SIGNAL_H

#include "core/objects.h"

void xpc_force_fault(struct kernel_siginfo *info,
                     const struct xpc_fault *fault);
void xpc_raise(struct xpc_thread *thread, int sig, int code);
long xpc_return_from_handler(struct xpc_thread *thread, struct pt_regs *regs);

#endif /* XPC_DRIVER_CORE_SIGNAL_H */
