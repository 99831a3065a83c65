// Two calls deep, xorigin names the client. Outside a call, it faults.

#include "../tests/xpc/conformance/case.h"

static int id;

HANDLER(descend)
{
    return a0 ? call(id, a0 - 1) : (long)XPC_INSTRUCTION(XPC_OP_USER, 0, 0);
}

static void
server(int number)
{
    id = serve("descend", descend);
}

static void
client(void)
{
    CHECK_EQ(call(acquire("descend"), 1), xpc_self());
    CHECK_FAULT(XPC_FAULT_LINK_UNDERFLOW, XPC_OP_USER, 0, 0);
}
