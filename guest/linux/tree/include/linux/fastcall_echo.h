/* SPDX-License-Identifier: GPL-2.0 */
/* The echo's work on a message, for the vDSO and for the fastcall. */

#ifndef _LINUX_FASTCALL_ECHO_H
#define _LINUX_FASTCALL_ECHO_H

#include <linux/fastcall_abi.h>

#define ECHO_EACH_BYTE 0x0101010101010101UL

/* The same accesses as `increment` in guest/bench/bench.h. */
static inline void
echo_increment(volatile __u8 *message, unsigned long length,
               unsigned long flags)
{
    unsigned long left = length - 1;

    message[left] += 1;
    if (!(flags & FASTCALL_ECHO_WHOLE))
        return;
    for (; left >= 8; left -= 8, message += 8)
        *(volatile __u64 *)message += ECHO_EACH_BYTE;
    while (left)
        message[--left] += 1;
}

#endif /* _LINUX_FASTCALL_ECHO_H */
