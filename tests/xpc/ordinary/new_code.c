// Code that replaces code that has run is what runs next.

#include "expect.h"

typedef int function(void);

static void
assemble(unsigned char *to, int result)
{
#if defined(__aarch64__)
    const uint32_t code[] = {0x52800000 | result << 5, 0xd65f03c0};
#elif defined(__x86_64__)
    const unsigned char code[8] = {0xb8, result, 0, 0, 0, 0xc3};
#elif defined(__riscv)
    const uint32_t code[] = {0x513 | result << 20, 0x8067};
#else
#error "this file has no code for this ISA"
#endif
    memcpy(to, code, 8);
}

static int
run(char *code)
{
    __builtin___clear_cache(code, code + 8);
    usleep(1);
    return ((function *)code)();
}

int
main(void)
{
    const int fd = scratch_file(), all = PROT_READ | PROT_WRITE | PROT_EXEC;
    char *const code = anonymous(PAGE, all);
    unsigned char bytes[8];
    for (int i = 1; i < 4; ++i) {
        assemble(bytes, i);
        EQUAL(pwrite(fd, bytes, 8, 0), 8);
        EQUAL(pread(fd, code, 8, 0), 8);
        EQUAL(run(code), i);
    }
    assemble((unsigned char *)code, 4);
    EQUAL(run(code), 4);
    EQUAL(mmap(code, PAGE, all, MAP_PRIVATE | MAP_FIXED, fd, 0), code);
    EQUAL(run(code), 3);

    // As a compiler does that never has a page both writable and executable.
    char *const writable = mmap(NULL, PAGE, PROT_WRITE, MAP_SHARED, fd, 0);
    char *const runnable =
        mmap(NULL, PAGE, PROT_READ | PROT_EXEC, MAP_SHARED, fd, 0);
    for (int i = 5; i < 7; ++i) {
        assemble((unsigned char *)writable, i);
        EQUAL(run(runnable), i);
    }
}
