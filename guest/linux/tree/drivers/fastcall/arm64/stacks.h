/* SPDX-License-Identifier: GPL-2.0 */
/* A CPU finds its stack by its MPIDR. An unmapped page lies between two. */

#ifndef FASTCALL_STACKS_H
#define FASTCALL_STACKS_H

#define STACK_AFFINITY_MASK 0xffffff
#define STACK_SIZE 4096
#define STACK_STRIDE_SHIFT 13

#endif /* FASTCALL_STACKS_H */
