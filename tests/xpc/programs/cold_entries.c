/*
 * Calls, once each, functions that only return and have a page to themselves.
 * No predictor knows where such a call goes, so no fetch can run ahead of it.
 */

#include <xpc/measure.h>

#define EACH(x) x(0) x(1) x(2) x(3) x(4) x(5) x(6) x(7)
#define DEFINE(n)                                                          \
    __attribute__((aligned(4096), section(".text.cold" #n))) void cold##n( \
        void)                                                              \
    {                                                                      \
        __asm__ volatile("");                                              \
    }
#define NAME(n) cold##n,

EACH(DEFINE)

static void (*const volatile callees[])(void) = {EACH(NAME)};

__attribute__((aligned(4096))) int
main(void)
{
    xpc_region_begin("calls", 1);
    _Pragma("unroll") for (int i = 0; i < 8; ++i) callees[i]();
    xpc_region_end();
    return 0;
}
