// A process keeps its stray bytes until it registers, and its sums after that.
// isa: x86
// hardware: plain
// servers: 0

#include "sky.h"

/* One needs a constant, one a stub alone, and one is a VMFUNC itself. */
long add(long to), displace(long base), skip(long value);
__asm__(".macro function name\n.type \\name, @function\n\\name: "
        ".cfi_startproc\n.endm\n.text\n"
        "function add\nadd $0xd4010f, %rdi\nmov %rdi, %rax\nret\n"
        ".cfi_endproc\n.size add, . - add\n"
        "function displace\nlea 0xd4010f(%rdi), %rax\nret\n"
        ".cfi_endproc\n.size displace, . - displace\n"
        "function skip\nmov %rdi, %rax\nvmfunc\nret\n"
        ".cfi_endproc\n.size skip, . - skip\n");

static volatile long low = 0x010f, high = 0xd40000, wrong, rounds, stop;

FUNCTION(nothing)
{
    return 0;
}

static int
has_stray(long (*function)(long))
{
    const volatile unsigned char *code = (const void *)function;
    return code[3] == 0x0f && code[4] == 0x01 && code[5] == 0xd4;
}

static void *
keep_adding(void *unused)
{
    for (; !stop; ++rounds) {
        wrong += add(1) != high + low + 1 || displace(2) != high + low + 2;
        sched_yield();
    }
    return NULL;
}

static void
await_rounds(void)
{
    for (const long enough = rounds + 2; rounds < enough;)
        sched_yield();
}

NO_SERVER

static void
client(void)
{
    pthread_t other;
    CHECK_EQ(pthread_create(&other, NULL, keep_adding, NULL), 0);
    await_rounds();
    CHECK(has_stray(add) && has_stray(displace) && has_stray(skip));

    CHECK(register_server(1, nothing) > 0);
    CHECK(!has_stray(add) && !has_stray(displace) && !has_stray(skip));
    CHECK_EQ(skip(7), 7);
    await_rounds();
    stop = 1;
    pthread_join(other, NULL);
    CHECK_EQ(wrong, 0);
}
