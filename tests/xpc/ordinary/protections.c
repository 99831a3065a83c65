// Page protections hold, and a fault is a signal that can be mended.

#include "expect.h"

static sigjmp_buf back;
static volatile int code, mend;
static void *volatile address;
static char stack[1 << 16];

static void
fault(int number, siginfo_t *info, void *context)
{
    code = info->si_code;
    address = info->si_addr;
    if (!mend)
        siglongjmp(back, number);
    OK(mprotect((void *)((uintptr_t)address & -PAGE), PAGE,
                PROT_READ | PROT_WRITE));
}

#define RAISES(statement, number)                               \
    do {                                                        \
        const int got = sigsetjmp(back, 1);                     \
        if (got == 0) {                                         \
            statement; /* NOLINT(bugprone-macro-parentheses) */ \
        }                                                       \
        EQUAL(got, number);                                     \
    } while (0)

static void *
overflow(void *unused)
{
    OK(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof(stack)},
                   NULL));
    if (sigsetjmp(back, 1) == SIGSEGV)
        return NULL;
    for (volatile char *at = __builtin_frame_address(0);; at -= PAGE)
        (void)*at;
}

int
main(void)
{
    handle(SIGSEGV, fault, SA_ONSTACK);
    handle(SIGBUS, fault, 0);
    handle(SIGILL, fault, 0);
    volatile char *const page = anonymous(2 * PAGE, PROT_READ | PROT_WRITE);
    page[5] = 7;
    OK(mprotect((void *)page, PAGE, PROT_READ));
    RAISES(page[5] = 8, SIGSEGV);
    TRUE(address == page + 5 && code == SEGV_ACCERR && page[5] == 7);
    RAISES(__atomic_fetch_add(&page[5], 1, __ATOMIC_SEQ_CST), SIGSEGV);
    RAISES(((void (*)(void))page)(), SIGSEGV);
    RAISES(*(volatile char *)"a constant" = 0, SIGSEGV);
    OK(mprotect((void *)page, PAGE, PROT_NONE));
    RAISES((void)page[5], SIGSEGV);
    OK(munmap((void *)(page + PAGE), PAGE));
    RAISES((void)page[PAGE], SIGSEGV);
    EQUAL(code, SEGV_MAPERR);
#if defined(__aarch64__)
    RAISES(__asm__ volatile("udf #0"), SIGILL);
#elif defined(__x86_64__)
    RAISES(__asm__ volatile("ud2"), SIGILL);
#elif defined(__riscv)
    RAISES(__asm__ volatile("unimp"), SIGILL);
#else
#error "this file has no code for this ISA"
#endif
    volatile char *const empty =
        mmap(NULL, PAGE, PROT_READ, MAP_SHARED, scratch_file(), 0);
    RAISES((void)*empty, SIGBUS);
    join(spawn(overflow));

    mend = 1;
    page[5] += 2;
    EQUAL(page[5], 9);
}
