// Ends in the way that its argument names.

#include "../ordinary/expect.h"

#include <xpc/m5ops.h>

#define IS(name) (strcmp(argv[1], name) == 0)

int
main(int argc, char **argv)
{
    int ends[2];
    const sigset_t set = only(SIGTERM);
    if (IS("pipe")) {
        OK(pipe(ends) || close(ends[0]));
        EQUAL(write(ends[1], "x", 1), -1);
    } else if (IS("unblock")) {
        OK(sigprocmask(SIG_BLOCK, &set, NULL) || raise(SIGTERM));
        OK(sigprocmask(SIG_UNBLOCK, &set, NULL));
    } else if (IS("alarm")) {
        ualarm(100, 0);
        pause();
    } else if (IS("stuck")) {
        signal(SIGALRM, SIG_IGN);
        ualarm(100, 100);
        pause();
    } else if (IS("flood")) {
        const char *const bytes = anonymous(1 << 20, PROT_READ);
        while (write(1, bytes, 1 << 20) > 0) {
        }
    } else if (IS("greedy")) {
        for (volatile char *at = anonymous(1L << 32, PROT_WRITE);; at += PAGE)
            *at = 1;
    } else if (IS("sleep")) {
        return (int)sleep(6);
    } else if (IS("panic")) {
        XPC_M5OP(0x54, 0, 0);
    } else if (IS("quiesce")) {
        XPC_M5OP(0x01, 0, 0);
    } else if (IS("later")) {
        XPC_M5OP(XPC_M5_DUMP_STATS, 100, 0);
    } else if (IS("unclosed")) {
        XPC_M5OP(XPC_M5_WORK_BEGIN, 7, 0);
        return 0;
    } else if (IS("unopened")) {
        XPC_M5OP(XPC_M5_WORK_END, 7, 0);
        return 0;
    }
    return write(1, "survived", 8) < 0;
}
