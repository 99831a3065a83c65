// Times 100 calls to server.c.

#include <stdio.h>
#include <string.h>

#include <xpc/measure.h>
#include <xpc/xpc.h>

int
main(void)
{
    const int id = xpc_acquire("upper");
    char *const text = xpc_alloc_relay_mem(16);
    memcpy(text, "hello", sizeof("hello"));

    xpc_region_begin("upper", 100);
    for (int i = 0; i < 100; ++i) {
        if (xpc_call(id, NULL) != XPC_OK)
            xpc_fail("the call failed");
    }
    xpc_region_end();

    puts(text);
    return 0;
}
