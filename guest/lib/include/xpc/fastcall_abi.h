/* SPDX-License-Identifier: GPL-2.0 OR BSD-3-Clause */
/* What programs and the kernel's fastcalls agree on. Both include it. */

#ifndef XPC_FASTCALL_ABI_H
#define XPC_FASTCALL_ABI_H

/* The system call number, which AArch64 must compare as a 12-bit immediate. */
#define FASTCALL_NR 0xfca

#define FASTCALL_ENTRIES 256
#define FASTCALL_SHARED_MAX (16 << 20)
#define FASTCALL_PRIVATE_MAX (64 << 10)
#define FASTCALL_MMIO_RULES 16

/*
 * The fastcall space is one slot of the top-level page table. On x86-64 it is
 * in the kernel's half, where no system call accepts a pointer. On AArch64
 * only the lower half differs between processes.
 *
 * The echo system call has the number of lookup_dcookie, which Linux keeps in
 * its tables but no longer implements.
 */
#if defined(__aarch64__)
#define FASTCALL_SPACE 0x480000000000
#define FASTCALL_ECHO_SYSCALL 18
#elif defined(__x86_64__)
#define FASTCALL_SPACE 0xfffffe8000000000
#define FASTCALL_ECHO_SYSCALL 212
#elif defined(__riscv) /* which has only the baselines */
#define FASTCALL_SPACE 0
#define FASTCALL_ECHO_SYSCALL 18
#else
#error "this file has no code for this ISA"
#endif
#define FASTCALL_SPACE_SIZE 0x8000000000

/* Offsets in the space. The table is at 0, and stacks are here on AArch64. */
#define FASTCALL_TEXT 0x40000000
#define FASTCALL_STACKS 0x80000000

#ifndef __ASSEMBLER__

#include <linux/ioctl.h>
#include <linux/types.h>

/* The argument of FASTCALL_REGISTER. What a provider has no use for is 0. */
struct fastcall_registration
{
    __u64 shared_size;
    __u64 private_size;
    __u64 flags;
    /* The kernel fills in the rest. A region that is absent has address 0. */
    __u64 index;
    __u64 shared;
    /* Addresses in the fastcall space, which the process cannot use. */
    __u64 shared_alias;
    __u64 private_pages;
    __u64 device;
};

/* An echo adds one to every byte of the message, not only to the last. */
#define FASTCALL_ECHO_WHOLE 1

struct fastcall_echo_message
{
    __s64 op;
    __u64 address;
    __u64 length;
    __u64 flags;
};

#define FASTCALL_MMIO_READ 1
#define FASTCALL_MMIO_WRITE 2

/* Allows access to a 32-bit register, and writes of min to max inclusive. */
struct fastcall_mmio_rule
{
    __u32 offset;
    __u32 access;
    __u32 min;
    __u32 max;
};

struct fastcall_mmio_policy
{
    /* The physical address of one page of a device's registers. */
    __u64 page;
    /* How many writes are allowed in all. */
    __u64 quota;
    __u64 rule_count;
    struct fastcall_mmio_rule rules[FASTCALL_MMIO_RULES];
};

/* For every provider. */
#define FASTCALL_REGISTER _IOWR(0xfc, 0, struct fastcall_registration)
/* For /dev/fastcall-mmio. */
#define FASTCALL_MMIO_SET_POLICY _IOW(0xfc, 1, struct fastcall_mmio_policy)
/* For /dev/ioctl-echo. The first takes `op` itself as its argument. */
#define FASTCALL_IOCTL_ECHO _IO(0xfc, 2)
#define FASTCALL_IOCTL_ECHO_MESSAGE _IOW(0xfc, 3, struct fastcall_echo_message)

#endif /* __ASSEMBLER__ */

#endif /* XPC_FASTCALL_ABI_H */
