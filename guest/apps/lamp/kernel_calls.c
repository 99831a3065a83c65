/* What libxpc's dIPC needs from the rest of it, for a program with glibc. */

#include <errno.h>

#include "core/internal.h"

long
xpc_kernel(unsigned call, long a0, long a1, long a2, long a3, long a4)
{
    const long answer = xpc_isa_kernel_call(call, a0, a1, a2, a3, a4);
    return answer == -ENOSYS ? XPC_ENODEV : answer;
}

/* The kernel cannot give up glibc's locks for a call that it cuts short. */
long
xpc_holder_offset(void)
{
    return 0;
}

int
xpc_retire_holder(void)
{
    return 1;
}
