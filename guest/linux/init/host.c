#include <xpc/m5ops.h>

#include "init.h"
#include "requests.h"

/*
 * gem5 reads memory behind the CPU's back, so stores must have left the store
 * buffer. On Minor only a load waits for a barrier.
 */
static void
finish_stores(void)
{
    static volatile int anything;
    __sync_synchronize();
    (void)anything;
}

#define M5OP(...)               \
    do {                        \
        finish_stores();        \
        XPC_M5OP6(__VA_ARGS__); \
    } while (0)

void
host_checkpoint(void)
{
    XPC_M5OP(XPC_M5_CHECKPOINT, 0, 0);
}

void
host_switch_cpus(void)
{
    XPC_M5OP(XPC_M5_SWITCH_CPU, 0, 0);
}

void
host_read(void *buffer, size_t length)
{
    M5OP(M5_READ_FILE, buffer, length, 0, 0, 0, 0);
}

void
host_write(const void *bytes, size_t length, uint64_t offset, const char *name)
{
    M5OP(M5_WRITE_FILE, bytes, length, offset, name, 0, 0);
}

void
host_tell(uint64_t subject, uint64_t tag, uint64_t a, uint64_t b, uint64_t c,
          uint64_t d)
{
    M5OP(XPC_M5_WORK_BEGIN, subject, tag, a, b, c, d);
}

void
host_exit(int code)
{
    XPC_M5OP(XPC_M5_FAIL, 0, code);
}
