// Each region goes round sixteen pages that lie far apart.

#include <sys/mman.h>

#include <xpc/measure.h>

#define APART (4 << 20)

static void
visit(const volatile char *first)
{
    for (long page = 0; page < 16; ++page)
        (void)first[page * APART + 2048];
}

int
main(void)
{
    for (long round = 0; round < 8; ++round) {
        char *const wanted = (char *)(1L << 33) + round * 16 * APART;
        if (mmap(wanted, 16L * APART, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS,
                 -1, 0) != wanted)
            xpc_fail("mmap failed");
        XPC_MEASURE("pages", 20, visit(wanted));
    }
    return 0;
}
