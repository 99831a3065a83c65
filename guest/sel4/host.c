/* What the root task tells gem5 and the add-on. */

#include "../linux/init/requests.h"
#include "root_task.h"

/* gem5 reads memory behind the CPU's back. On Minor only a load waits. */
#define M5OP(...)                              \
    do {                                       \
        __sync_synchronize();                  \
        (void)*(const volatile word *)THE_JOB; \
        XPC_M5OP6(__VA_ARGS__);                \
    } while (0)

void
host_tell(word subject, word tag, word a, word b, word c, word d)
{
    M5OP(XPC_M5_WORK_BEGIN, subject, tag, a, b, c, d);
}

void
host_write(const char *bytes, word length)
{
    static word written;
    if (length)
        M5OP(M5_WRITE_FILE, bytes, length, written, "guest.out", 0, 0);
    written += length;
}

__attribute__((noreturn)) static void
end(int status, const char *failure)
{
    host_tell(status, XPC_JOB_END_TAG, (word)failure, 0, 0, 0);
    for (;;)
        XPC_M5OP(XPC_M5_EXIT, 0, 0);
}

void
host_end(int status)
{
    end(status, 0);
}

void
host_fail(const char *text, word number)
{
    static char line[200];
    char *at = line;
    while (*text)
        *at++ = *text++;
    for (int shift = 60; shift >= 0; shift -= 4) {
        if (number >> shift || !shift)
            *at++ = "0123456789abcdef"[number >> shift & 15];
    }
    end(1, line);
}
