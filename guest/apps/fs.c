/* A file is written from its start, a buffer at a time, and then read. */

#include "servers/files.h"

static struct ipc_port *port;
static long file;
static char *buffer;
static size_t size;
static uint64_t position, digest;

static long
checked(long result, const char *doing)
{
    if (result < 0)
        xpc_fail("fs: cannot %s: %s", doing, strerror((int)-result));
    return result;
}

static void
write_next(uint64_t seed)
{
    fill(buffer, size, seed + position);
    XPC_PHASE("write");
    const long result = files_write(port, file, position, buffer, size);
    XPC_PHASE("");
    checked(result, "write");
    position += size;
}

static void
read_next(uint64_t seed)
{
    XPC_PHASE("read");
    const long got = files_read(port, file, position, buffer, size);
    XPC_PHASE("");
    if (got != (long)size || !is_filled(buffer, size, seed + position))
        xpc_fail("fs: wrong data at offset %lu", (unsigned long)position);
    digest = hash_bytes(digest, buffer, size);
    position += size;
}

static void
start_file(void)
{
    files_named(port, FILES_REMOVE, "data");
    file = checked(files_named(port, FILES_CREATE, "data"), "create");
    position = 0;
}

int
main(void)
{
    ipc_start();
    port = ipc_connect("files", 0);
    size = xpc_param("size", 4096);
    buffer = ipc_buffer(size);
    const uint64_t iterations = xpc_param("iterations", 8);

    /* So that the RAM disk has its pages before the timed writes. */
    start_file();
    for (uint64_t left = warmup_for(iterations) + iterations; left; --left)
        write_next(0);

    start_file();
    REPEAT(iterations, write_next(GOLDEN));
    position = 0;
    files_control(port, FILES_REMOUNT, 0, 0);
    REPEAT(iterations, read_next(GOLDEN));
    if (files_read(port, file, position, buffer, size) != 0)
        xpc_fail("fs: the file is too long");
    print_digest("fs", digest);
    return 0;
}
