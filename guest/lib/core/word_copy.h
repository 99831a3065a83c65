/*
 * Copying where a load or a store must be aligned. A compiler that cannot see
 * the alignment moves a byte at a time there, and every copy would seem eight
 * times as dear as it is.
 */

#ifndef XPC_LIB_CORE_WORD_COPY_H
#define XPC_LIB_CORE_WORD_COPY_H

#include <stddef.h>
#include <stdint.h>

typedef uint64_t __attribute__((may_alias)) xpc_any_word;

/* From the lowest address up. The caller must be marked no_builtin. */
static inline __attribute__((always_inline, no_builtin)) void
xpc_copy_by_words(char *to, const char *from, size_t length)
{
    enum
    {
        WORD = sizeof(xpc_any_word),
        LINE = 8 * WORD
    };
    for (; (uintptr_t)to % WORD && length; --length)
        *to++ = *from++;
    const unsigned skew = (uintptr_t)from % WORD * 8;
    if (!skew) {
#pragma nounroll
        for (; length >= LINE; length -= LINE, to += LINE, from += LINE) {
            xpc_any_word line[LINE / WORD];
#pragma unroll
            for (size_t i = 0; i < LINE / WORD; ++i)
                line[i] = ((const xpc_any_word *)from)[i];
#pragma unroll
            for (size_t i = 0; i < LINE / WORD; ++i)
                ((xpc_any_word *)to)[i] = line[i];
        }
#pragma nounroll
        for (; length >= WORD; length -= WORD, to += WORD, from += WORD)
            *(xpc_any_word *)to = *(const xpc_any_word *)from;
    } else if (length >= 2UL * WORD) {
        /* No byte is read outside the source, which a capability may bound. */
        xpc_any_word held = 0;
        const char *next = from;
        for (unsigned shift = 0; (uintptr_t)next % WORD; shift += 8)
            held |= (xpc_any_word)(unsigned char)*next++ << shift;
#pragma nounroll
        for (; length >= 2UL * WORD;
             length -= WORD, to += WORD, from += WORD) {
            const xpc_any_word word = *(const xpc_any_word *)next;
            *(xpc_any_word *)to = held | word << (64 - skew);
            held = word >> skew;
            next += WORD;
        }
    }
#pragma nounroll
    for (; length; --length)
        *to++ = *from++;
}

#endif /* XPC_LIB_CORE_WORD_COPY_H */
