/* Linked into each library's domain, with a copy of our allocator. */

#define XPC_LEAVE_PLACEMENT

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "state.h"
#include "xpc/dipc.h"

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

__attribute__((used)) struct domain_state dipc_state = {
    0, malloc, calloc, aligned_alloc, realloc, free};
__asm__(".pushsection .header, \"aR\"\n"
        ".quad dipc_state - .\n"
        ".popsection");

/* The kernel goes by the domain that traps, so the shared C library's will not
 * do: its pages would be its own, and it could not unmap ours. */
static long
own_call(long call, const void *pages, size_t size, long c, long d, long e,
         long f)
{
    register long number __asm__(XPC_TRAP_NUMBER) = call;
    register long a0 __asm__(XPC_TRAP_ARG0) = (long)pages;
    register long a1 __asm__(XPC_TRAP_ARG1) = (long)size;
    register long a2 __asm__(XPC_TRAP_ARG2) = c;
    register long a3 __asm__(XPC_TRAP_ARG3) = d;
    register long a4 __asm__(XPC_TRAP_ARG4) = e;
    register long a5 __asm__(XPC_TRAP_ARG5) = f;
    __asm__ volatile(XPC_TRAP_ASM
                     : "+r"(number), "+r"(a0)
                     : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5)
                     : XPC_TRAP_CLOBBERS);
    const long answer = XPC_TRAP_ANSWER(number, a0);
    if (answer >= 0)
        return answer;
    errno = (int)-answer;
    return -1;
}

__attribute__((weak)) void *
mmap(void *hint, size_t size, int protection, int flags, int file, off_t from)
{
    return (void *)own_call(SYS_mmap, hint, size, protection, flags, file,
                            from);
}

__attribute__((weak)) int
munmap(void *pages, size_t size)
{
    return (int)own_call(SYS_munmap, pages, size, 0, 0, 0, 0);
}

__attribute__((weak)) int
mprotect(void *pages, size_t size, int protection)
{
    return (int)own_call(SYS_mprotect, pages, size, protection, 0, 0, 0);
}

__attribute__((weak)) int
madvise(void *pages, size_t size, int advice)
{
    return (int)own_call(SYS_madvise, pages, size, advice, 0, 0, 0);
}

void *
JOIN(dipc_malloc_, DOMAIN)(size_t size)
{
    return malloc(size);
}

void
JOIN(dipc_free_, DOMAIN)(void *memory)
{
    free(memory);
}
