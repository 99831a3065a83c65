// Floating-point modes pass into a call, as into a function. An exception that
// the caller has unmasked costs only the call, which leaves the default modes.

#include "modes.h"

HANDLER(look)
{
    if (a0)
        xpc_refuse();
    return divide_by_zero() ? modes() : -1;
}

static void
server(int number)
{
    serve("look", look);
}

static void
client(void)
{
    const int id = acquire("look");
    set_modes(ODD_MODES);
    CHECK_EQ(call(id, 0), ODD_MODES);
    CHECK_EQ(status_of(id, 1), XPC_EFAULT);
    CHECK_EQ(modes(), USUAL_MODES);
#if defined(__x86_64__)
    set_modes(TRAPPING_SSE);
    CHECK_EQ(status_of(id, 0), XPC_EFAULT);
    set_modes(TRAPPING_X87);
    CHECK_EQ(status_of(id, 0), XPC_EFAULT);
#endif
    CHECK_EQ(call(id, 0), USUAL_MODES);
}
