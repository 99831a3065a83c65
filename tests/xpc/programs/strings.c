/* Each call of `path` moves 100 bytes more than the last, by x86's `rep`. */

#include <stddef.h>

char source[1024], target[1024];

__attribute__((noinline)) void
path(size_t bytes)
{
#ifdef __x86_64__
    char *from = source, *to = target;
    __asm__ volatile("rep movsb"
                     : "+S"(from), "+D"(to), "+c"(bytes)
                     :
                     : "memory");
#endif
}

int
main(void)
{
    for (volatile size_t bytes = 0; bytes < sizeof(source); bytes += 100)
        path(bytes);
    return 0;
}
