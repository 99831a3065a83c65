// Times 100 warm calls to server.c.

#include <stdio.h>
#include <string.h>

#include <xpc/measure.h>
#include <xpc/xpc.h>

static void
call(int id)
{
    if (xpc_call(id, NULL) != XPC_OK)
        xpc_fail("the call failed");
}

int
main(void)
{
    const int id = xpc_acquire("upper");
    char *const text = xpc_alloc_relay_mem(16);
    memcpy(text, "hello", sizeof("hello"));

    XPC_MEASURE("upper", 100, call(id));

    puts(text);
    return 0;
}
