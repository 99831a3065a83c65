/* Registers with SkyBridge, with no libxpc, and then runs VMFUNC's bytes as a
 * constant. */

#include <unistd.h>

#include "mem/xpc_engine/units/skybridge/abi.h"

int
main(void)
{
    unsigned sum = 1;
    if (syscall(XPC_SYS_BASE + XPC_SYS_SKY_SERVER, 1, main, 0) < 0)
        return 1;
#ifdef __x86_64__
    __asm__ volatile("add $0xd4010f, %0" : "+r"(sum));
#endif
    return sum != 0xd40110;
}
