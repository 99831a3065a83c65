// gem5's usual marks. Each span has a known number of rounds of one loop.

#include <xpc/measure.h>

__attribute__((noinline)) static void
work(int rounds)
{
    for (volatile int i = 0; i < rounds; ++i) {
    }
}

int
main(void)
{
    work(5000);
    XPC_M5OP(XPC_M5_RESET_STATS, 0, 0);
    work(100);
    XPC_M5OP(0x42, 0, 0); // m5_dump_reset_stats
    work(100);
    xpc_region_begin("region", 1);
    work(200);
    xpc_region_end();
    XPC_M5OP(XPC_M5_DUMP_STATS, 0, 0);

    XPC_M5OP(XPC_M5_WORK_BEGIN, 1, 0);
    work(100);
    XPC_M5OP(XPC_M5_WORK_BEGIN, 2, 0);
    work(400);
    XPC_M5OP(XPC_M5_WORK_END, 2, 0);
    XPC_M5OP(XPC_M5_WORK_END, 1, 0);

    XPC_M5OP(XPC_M5_RESET_STATS, 0, 0);
    work(600);
    XPC_M5OP(XPC_M5_EXIT, 0, 0);
    for (;;) {
    }
}
