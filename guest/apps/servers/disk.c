#include "disk.h"

#include "../app.h"

static void *
disk_setup(unsigned instance)
{
    return reserve((size_t)DISK_BLOCKS * DISK_BLOCK_BYTES);
}

static long
disk_transfer(void *disk, long op, void *message, size_t length)
{
    const uint64_t block = (uint64_t)op >> 1;
    if (block >= DISK_BLOCKS || length > DISK_BLOCK_BYTES)
        return -1;
    char *const place = (char *)disk + block * DISK_BLOCK_BYTES;
    if (op == DISK_WRITE(block)) {
        memcpy(place, message, length);
        return 0;
    }
    memcpy(message, place, length);
    return (long)length;
}

IPC_SERVICE(disk, disk_setup, disk_transfer);
