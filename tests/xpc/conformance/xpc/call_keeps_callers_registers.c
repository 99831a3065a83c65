// The full context survives a callee that overwrites what it should save.

#include "../case.h"

void vandal(void);
// clang-format off
__asm__(".text\nvandal:\n"
        ASM(".irp n,19,20,21,22,23,24,25,26,27,28,29,30\nmov x\\n, #0\n.endr\n"
            ".irp n,8,9,10,11,12,13,14,15\nmovi d\\n, #0\n.endr\n"
            "mov x1, #0\nmov sp, x1\n",
            ".irp r,rbx,rbp,r12,r13,r14,r15,rdx,rsp\nmov $0, %\\r\n.endr\n",
            ".irp n,0,1,2,3,4,5,6,7,8,9,10,11\n"
            "li s\\n, 0\nfmv.d.x fs\\n, zero\n.endr\n"
            "li ra, 0\nli a1, 0\nli sp, 0\n")
        XPC_ASM(XPC_OP_XRET));
// clang-format on

static void
server(int number)
{
    xpc_publish("vandal", xpc_register_bare(vandal, 0, 0));
}

static void
client(void)
{
    const int id = acquire("vandal");
    static volatile long seed = 3;
    const long a = seed, b = seed + 1, c = seed * 5, d = seed << 4;
    const double e = (double)seed / 2;
    call(id, 0);
    CHECK_EQ(a + b + c + d, 70);
    CHECK(e == 1.5);
}
