#include "core/mechanism.h"
#include "core/word_copy.h"

#define MOVE(at, bytes) __builtin_memcpy(to + (at), from + (at), bytes)

/*
 * Not memcpy, whose cycles would not count as message transfer. The last piece
 * may overlap the one before, so that no length needs a loop over bytes.
 */
XPC_TRANSFER __attribute__((no_builtin)) void
ipc_copy(char *restrict to, const char *restrict from, size_t length)
{
    if (!XPC_ANY_ALIGNMENT) {
        xpc_copy_by_words(to, from, length);
    } else if (length >= 16) {
#pragma nounroll
        for (; length >= 64 + 16; length -= 64, to += 64, from += 64)
            MOVE(0, 64);
        if (length > 16)
            MOVE(0, 16);
        if (length > 32)
            MOVE(16, 16);
        if (length > 48)
            MOVE(32, 16);
        if (length > 64)
            MOVE(48, 16);
        MOVE(length - 16, 16);
    } else if (length >= 8) {
        MOVE(0, 8);
        MOVE(length - 8, 8);
    } else if (length >= 4) {
        MOVE(0, 4);
        MOVE(length - 4, 4);
    } else if (length) {
        MOVE(0, 1);
        MOVE(length / 2, 1);
        MOVE(length - 1, 1);
    }
}
