/* libxpc's copy moves just the bytes asked for. It is timed beside memcpy. */

#include <string.h>

#include <xpc/measure.h>

#define BYTES 4096

void ipc_copy(char *to, const char *from, size_t length);

int
main(void)
{
    static _Alignas(64) char from[BYTES], to[BYTES];
    for (int i = 0; i < 256; ++i)
        from[i] = (char)(i % 255 + 1);
    for (size_t length = 0; length < 230; ++length) {
        memset(to, 0, 256);
        ipc_copy(to + 1, from + 2, length);
        if (to[0] || memcmp(to + 1, from + 2, length) != 0 || to[length + 1])
            xpc_fail("a wrong copy of %zu bytes", length);
    }
    void *(*const volatile library)(void *, const void *, size_t) = memcpy;
    XPC_MEASURE("memcpy", 4, library(to, from, BYTES));
    XPC_MEASURE("long", 4, ipc_copy(to, from, BYTES));
    XPC_MEASURE("odd", 50, ipc_copy(to, from, 31));
    XPC_MEASURE("round", 50, ipc_copy(to, from, 32));
    return 0;
}
