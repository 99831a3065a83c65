#include "library.h"

#include <ctype.h>
#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int library_calls;

char *
shout(const char *text)
{
    char line[64];
    snprintf(line, sizeof(line), "%s %d %.1f", text, ++library_calls, 0.5);
    char *const copy = strdup(line);
    for (char *at = copy; *at; ++at)
        *at = (char)toupper(*at);
    return copy;
}

void
fill(char *bytes, size_t length, size_t asked)
{
    memset(bytes, 'x', asked);
}

void
swap(struct pair *pair)
{
    *pair = (struct pair){pair->second, pair->first};
}

double
mix(float a, int b, double c, short d)
{
    return (double)a * b + c * d;
}

long
ten(long a, long b, long c, long d, long e, long f, long g, long h, long i,
    long j)
{
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i +
           10 * j;
}

int
overflows(const char *number)
{
    errno = 0;
    return strtol(number, NULL, 10) && errno == ERANGE;
}

void *
take(size_t size)
{
    return calloc(1, size);
}

void
poke(long address)
{
    void *(*const volatile by_libc)(void *, int, size_t) = memset;
    by_libc((void *)address, 1, 8);
}

long
peek(long address)
{
    return *(volatile long *)address;
}

void
spoil_libc(void)
{
    srand(2); /* NOLINT(bugprone-random-generator-seed) */
}

long
add(long a, long b)
{
    return a + b;
}

struct pair
by_value(struct pair pair)
{
    return pair;
}

/* The first breaks the ABI, and the second returns what C would preserve. */
#if defined(__aarch64__)
__asm__(".text\n.globl vandalise, spy\n"
        "vandalise: mov x9, #0xc00000\nmsr fpcr, x9\n"
        ".irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29\n"
        "mov x\\n, #-1\n.endr\nret\n"
        "spy: mov x0, #0\n.irp n, 19, 20, 21, 22, 23, 24, 29\n"
        "orr x0, x0, x\\n\n.endr\nret");
#elif defined(__x86_64__)
__asm__(".text\n.globl vandalise, spy\n"
        "vandalise: push $0x7f80\nldmxcsr (%rsp)\npop %rax\n"
        ".irp n, rbx, rbp, r12, r13, r14, r15\nmov $-1, %\\n\n.endr\nret\n"
        "spy: xor %eax, %eax\n.irp n, rbx, rbp, r12, r13, r14, r15\n"
        "or %\\n, %rax\n.endr\nret");
#elif defined(__riscv)
__asm__(".text\n.globl vandalise, spy\n"
        "vandalise: fsrmi 1\n.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n"
        "li s\\n, -1\n.endr\nret\n"
        "spy: li a0, 0\n.irp n, 0, 1, 2, 3, 4, 5, 6\n"
        "or a0, a0, s\\n\n.endr\nret");
#endif
