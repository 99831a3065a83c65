#include "bare.h"

BARE_SERVER("");

int
main(void)
{
    const long id = connect_bare();
    const uint64_t iterations = xpc_param("iterations", 1000);
    uint64_t calls = 0;
    XPC_MEASURE("xcall", iterations,
                WITH_TALLY(XPC_ASM(XPC_OP_XCALL), id, calls));
    verify_tally(calls, iterations);
    return 0;
}
