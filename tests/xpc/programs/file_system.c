/*
 * The applications' file system against a model, and then with the power cut
 * at each write of a transaction. With -DCORRUPT it is only a faulty disk.
 */

#include "../../../guest/apps/servers/disk.h"
#include "../../../guest/apps/servers/files.h"

#define CUT_AFTER(writes) (-1 - (long)(writes))
#define NEVER 1000000
#define FILE_BYTES ((size_t)160 * 1024)

static long writes_left = NEVER;

static void *
disk_setup(unsigned instance)
{
    return reserve((size_t)DISK_BLOCKS * DISK_BLOCK_BYTES);
}

static long
disk_transfer(void *disk, long op, void *message, size_t length)
{
    if (op < 0) {
        const long lost = writes_left < 0;
        writes_left = -1 - op;
        return lost;
    }
    char *const place = (char *)disk + (op >> 1) * DISK_BLOCK_BYTES;
    if (op == DISK_READ(op >> 1)) {
        memcpy(message, place, length);
#ifdef CORRUPT
        if (op >> 1 == 30)
            ((char *)message)[1000] ^= 1;
#endif
        return (long)length;
    }
    if (--writes_left >= 0)
        memcpy(place, message, length);
    return 0;
}

IPC_SERVICE(disk, disk_setup, disk_transfer);

#ifndef CORRUPT
static struct ipc_port *files, *disk;
static char *buffer;
static uint64_t seed;

struct model
{
    long file;
    size_t size;
    _Alignas(8) char bytes[FILE_BYTES];
};

static int
matches(const struct model *model)
{
    const long got = files_read(files, model->file, 0, buffer, FILE_BYTES);
    return got == (long)model->size &&
           hash_bytes(0, buffer, got) == hash_bytes(0, model->bytes, got);
}

static void
write_both(struct model *model, size_t offset, size_t length)
{
    fill(buffer, length, ++seed);
    memcpy(model->bytes + offset, buffer, length);
    if (offset + length > model->size)
        model->size = offset + length;
    if (files_write(files, model->file, offset, buffer, length))
        xpc_fail("a write failed");
}

static void
truncate_both(struct model *model, size_t size)
{
    if (size < model->size)
        memset(model->bytes + size, 0, model->size - size);
    model->size = size;
    if (files_control(files, FILES_TRUNCATE, model->file, size))
        xpc_fail("a truncation failed");
}

static void
change_at_random(struct model *model)
{
    const size_t unit = random_below(&seed, 2) ? DISK_BLOCK_BYTES : 1;
    const size_t offset = random_below(&seed, FILE_BYTES / unit) * unit;
    const size_t most = least(FILE_BYTES - offset, 20000);
    if (random_below(&seed, 4))
        write_both(model, offset, 1 + random_below(&seed, most));
    else
        truncate_both(model, offset);
}

static void
cut_the_power(struct model *after, struct model *before)
{
    int undone = 0, finished = 0;
    for (long writes = 0, lost = 1; lost; ++writes) {
        truncate_both(after, 0);
        write_both(after, 0, 30000);
        memcpy(before, after, offsetof(struct model, bytes) + after->size);
        ipc_call(disk, CUT_AFTER(writes), NULL, 0);
        write_both(after, 27000, 11000);
        lost = ipc_call(disk, CUT_AFTER(NEVER), NULL, 0);
        files_control(files, FILES_REMOUNT, 0, 0);
        if (matches(after))
            finished += (int)lost;
        else if (!finished && matches(before))
            ++undone;
        else
            xpc_fail("a cut after %ld writes tore the file", writes);
    }
    if (undone < 2 || finished < 2)
        xpc_fail("%d cuts were undone, and %d finished", undone, finished);
}

int
main(void)
{
    static struct model models[2];
    ipc_start();
    files = ipc_connect("files", 0);
    disk = ipc_connect("disk", 0);
    buffer = ipc_buffer(FILE_BYTES);
    models[0].file = files_named(files, FILES_CREATE, "one");
    models[1].file = files_named(files, FILES_CREATE, "two");
    write_both(&models[0], 100, FILE_BYTES - 100); /* several transactions */
    for (int step = 0; step < 24; ++step) {
        change_at_random(&models[step % 2]);
        if (step % 5 == 0)
            files_control(files, FILES_REMOUNT, 0, 0);
        if (!matches(&models[step % 2]))
            xpc_fail("step %d differs from the model", step);
    }
    if (files_named(files, FILES_REMOVE, "two") < 0 ||
        files_named(files, FILES_FIND, "two") >= 0 || !matches(&models[0]))
        xpc_fail("removing a file went wrong");
    cut_the_power(&models[0], &models[1]);
    return 0;
}
#endif
