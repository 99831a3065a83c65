/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Code that the dispatcher jumps to. %rdi is the entry, and %rsi, %rdx and
 * %r10 are the arguments. The stack pointer and GS are still the process's.
 */

#include <asm/errno.h>

#include "../entry.h"

	.text
	.globl missing, empty, echo, with_stack, stack_variable

missing:
	movq	$-ENOENT, %rax
	sysretq

empty:
	xorl	%eax, %eax
	sysretq

/* An empty message needs no stack. */
echo:
	testq	%r10, %r10
	jnz	with_stack
	leaq	1(%rsi), %rax
	sysretq

/*
 * Linux's entry stack is one page for each CPU. It is idle while the CPU is
 * in user mode, and page-table isolation leaves it mapped.
 */
with_stack:
	movq	%rsp, %r8
	movq	stack_variable(%rip), %rax
	swapgs
	movq	%gs:(%rax), %rsp
	swapgs
	pushq	%r8
	pushq	%rcx
	pushq	%r11
	subq	$8, %rsp
	movq	%r10, %rcx
	callq	*FASTCALL_ENTRY_FUNCTION(%rdi)
	movq	8(%rsp), %r11
	movq	16(%rsp), %rcx
	movq	24(%rsp), %rsp
	sysretq
	int3

/* Where that stack's top is kept among the per-CPU data. Set at boot. */
	.balign	64
stack_variable:
	.quad	0
