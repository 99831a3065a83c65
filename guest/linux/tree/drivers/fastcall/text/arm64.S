/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Code that the dispatcher jumps to. x0 is the entry, and x1 to x3 are the
 * arguments. KPTI leaves the stack that sp points to unmapped.
 */

#include <asm/errno.h>
#include <linux/fastcall_abi.h>

#include "../arm64/stacks.h"
#include "../entry.h"

/* The barriers never retire. They stop speculation past the eret. */
	.macro	leave
	eret
	dsb	nsh
	isb
	.endm

	.text
	.globl missing, empty, echo, with_stack

missing:
	mov	x0, #-ENOENT
	leave

empty:
	mov	x0, #0
	leave

/* An empty message needs no stack. */
echo:
	cbnz	x3, with_stack
	add	x0, x1, #1
	leave

with_stack:
	mrs	x9, mpidr_el1
	and	x9, x9, #STACK_AFFINITY_MASK
	ldr	x10, =FASTCALL_SPACE + FASTCALL_STACKS + STACK_SIZE
	add	x9, x10, x9, lsl #STACK_STRIDE_SHIFT
	mov	x10, sp
	mov	sp, x9
	stp	x10, x30, [sp, #-16]!
	ldr	x9, [x0, #FASTCALL_ENTRY_FUNCTION]
	blr	x9
	ldp	x10, x30, [sp]
	mov	sp, x10
	leave
