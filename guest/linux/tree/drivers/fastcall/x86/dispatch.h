/* SPDX-License-Identifier: GPL-2.0 */
/* The dispatcher, for entry_SYSCALL_64. */
/* clang-format off */

#include <linux/fastcall_abi.h>

#include "../entry.h"

/* %rdi holds the index. The code gets the entry's address there. */
.macro FASTCALL_DISPATCH
	UNWIND_HINT_EMPTY
	cmpq	$FASTCALL_ENTRIES, %rdi
	jae	.Lbeyond_table\@
	movabsq	$FASTCALL_SPACE, %rax
	shlq	$FASTCALL_ENTRY_SHIFT, %rdi
	addq	%rax, %rdi
	ANNOTATE_UNRET_END
	ANNOTATE_RETPOLINE_SAFE
	jmpq	*(%rdi)
	int3
.Lbeyond_table\@:
	movq	$-ENOENT, %rax
	ANNOTATE_UNRET_END
	sysretq
	int3
.endm
