/* Relay segments that travel by a file descriptor. */

#include "core/internal.h"

int
xpc_relay_share(void *segment)
{
    return (int)xpc_ask(XPC_SYS_RELAY_SHARE, (long)segment, 0, 0);
}

int
xpc_relay_give(int file)
{
    return (int)xpc_ask(XPC_SYS_RELAY_GIVE, file, 0, 0);
}

long
xpc_relay_take(int file)
{
    return xpc_ask(XPC_SYS_RELAY_TAKE, file, 0, 0);
}
