/* What the mechanisms share. */

#include "mechanism.h"

#include <stdlib.h>
#include <string.h>

#include <xpc/measure.h>

#define LINE_BYTES 64

void *
ipc_allocate(size_t size)
{
    const size_t bytes = (size / LINE_BYTES + 1) * LINE_BYTES;
    void *const memory = aligned_alloc(LINE_BYTES, bytes);
    if (!memory)
        xpc_fail("no memory for %zu bytes", size);
    return memset(memory, 0, bytes);
}

void *
ipc_private_buffer(size_t size)
{
    static _Thread_local void *current;
    free(current);
    return current = ipc_allocate(size);
}

/* Not memcpy, whose cycles would not count as message transfer. */
XPC_TRANSFER __attribute__((no_builtin)) void
ipc_copy(char *to, const char *from, size_t length)
{
    size_t done = 0;
    for (; done + 16 <= length; done += 16)
        __builtin_memcpy(to + done, from + done, 16);
    for (; done < length; ++done)
        to[done] = from[done];
}
