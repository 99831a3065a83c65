/* In the place of the toolchain's, where those move a byte at a time. */

#include <string.h>

#include "core/word_copy.h"
#include "xpc/isa.h"

#if !XPC_ANY_ALIGNMENT

__attribute__((weak, no_builtin)) void *
memcpy(void *restrict to, const void *restrict from, size_t length)
{
    xpc_copy_by_words(to, from, length);
    return to;
}

__attribute__((weak, no_builtin)) void *
memmove(void *to, const void *from, size_t length)
{
    char *const out = to;
    const char *const in = from;
    if ((uintptr_t)to - (uintptr_t)from >= length) {
        xpc_copy_by_words(out, in, length);
        return to;
    }
    const size_t word = sizeof(xpc_any_word);
    while (length) {
        const uintptr_t ends =
            (uintptr_t)(out + length) | (uintptr_t)(in + length);
        if (length >= word && ends % word == 0) {
            length -= word;
            *(xpc_any_word *)(out + length) =
                *(const xpc_any_word *)(in + length);
        } else {
            --length;
            out[length] = in[length];
        }
    }
    return to;
}

#endif
