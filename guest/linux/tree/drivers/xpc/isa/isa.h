/* SPDX-License-Identifier: GPL-2.0 */
/* What each ISA supplies: a table in NAME.h, and these functions in NAME.c. */
#ifndef XPC_DRIVER_ISA_ISA_H
#define XPC_DRIVER_ISA_ISA_H

#include <linux/stringify.h>
#include <linux/types.h>

#include <mem/xpc_engine/abi.h>

#if defined(CONFIG_ARM64)
#include "isa/arm64.h"
#elif defined(CONFIG_X86_64)
#include "isa/x86.h"
#elif defined(CONFIG_RISCV)
#include "isa/riscv.h"
#else
#error "the XPC driver has no table for this ISA"
#endif

struct mm_struct;
struct pt_regs;

bool xpc_arch_probe(void);
/* What xcall is to load for an address space, or 0. It lasts until put. */
u64 xpc_arch_get_root(struct mm_struct *mm);
void xpc_arch_put_root(struct mm_struct *mm);
/* Tell Linux of whatever else an xcall may have changed. */
void xpc_arch_entered(void);
void xpc_arch_set_thread_pointer(u64 value);
void xpc_arch_clear_registers(struct pt_regs *regs);
/* And the floating-point modes become the defaults. */
void xpc_arch_clear_vectors(void);
bool xpc_arch_stepping(const struct pt_regs *regs);
void xpc_arch_restore_registers(struct pt_regs *regs,
                                const struct pt_regs *saved);
/* All of a thread's user state, for another to go on from. */
void xpc_arch_capture(struct xpc_context *context);
void xpc_arch_resume(const struct xpc_context *context);
void xpc_arch_set_call_status(struct pt_regs *regs, long status);
/* The XPC_FAULT_ behind the SIGSEGV or SIGBUS that is being raised. */
unsigned int xpc_arch_access_cause(void);
bool xpc_arch_fixup_exception(struct pt_regs *regs);
long xpc_arch_sigreturn(struct pt_regs *regs);

#endif /* XPC_DRIVER_ISA_ISA_H */
