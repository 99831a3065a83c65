// Turns each message to upper case, in place.

#include <ctype.h>

#include <xpc/xpc.h>

static void
handler(void *unused)
{
    char *const text = xpc_relay_base();
    for (size_t i = 0; i < xpc_relay_size(); ++i)
        text[i] = (char)toupper(text[i]);
    xpc_return();
}

int
main(void)
{
    xpc_publish("upper", xpc_register_entry(handler, xpc_create_thread(), 4));
    xpc_serve();
}
