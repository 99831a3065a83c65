// SPDX-License-Identifier: GPL-2.0
/* The echo as a function of the vDSO, whose own sources include this. */

#include <linux/fastcall_echo.h>

long __vdso_echo(long op, void *message, unsigned long length,
                 unsigned long flags);

long
__vdso_echo(long op, void *message, unsigned long length, unsigned long flags)
{
    if (length)
        echo_increment(message, length, flags);
    return op + 1;
}
