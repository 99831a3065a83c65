// Work before a region's first phase. The argument picks the marks.

#include <xpc/measure.h>

__attribute__((noinline)) static void
work(int rounds)
{
    for (volatile int i = 0; i < rounds; ++i) {
    }
}

#define TIMES_16(text)                                                    \
    text text text text text text text text text text text text text text \
        text text

int
main(int argc, char **argv)
{
    const char marks = argv[1][0];
    xpc_region_begin(argc > 2 ? NULL : "region", 1);
    work(1000);
    if (marks == 'e')
        XPC_PHASE("");
    else if (marks == 's')
        XPC_PHASE("region");
    else
        XPC_PHASE("tail");
#ifdef LONG_NAME
    XPC_PHASE(TIMES_16(TIMES_16("x")));
#endif
    work(100);
    xpc_region_end();
    work(20000);
    return 0;
}
