#include "journal.h"

#include "../app.h"
#include "disk.h"

#define CACHED (JOURNAL_SLOTS + 8)
#define HEADER_BLOCK 0 /* also marks an empty place in the cache */
#define PINNED UINT64_MAX

/* Writing it with a count above 0 commits. It is one sector. */
static struct
{
    _Alignas(64) uint32_t count;
    uint32_t homes[127];
} header;
static void *contents[JOURNAL_SLOTS];

static struct
{
    uint32_t block[CACHED];
    uint64_t last_use[CACHED], uses;
    char (*data)[DISK_BLOCK_BYTES];
} cache;

static struct ipc_port *disk;

static void
load(uint32_t block, void *data, size_t length)
{
    if (ipc_request(disk, DISK_READ(block), data, 0, length) != (long)length)
        xpc_fail("fs: cannot read block %u", block);
}

static void
store(uint32_t block, void *data, size_t length)
{
    if (ipc_request(disk, DISK_WRITE(block), data, length, length) != 0)
        xpc_fail("fs: cannot write block %u", block);
}

static void
retire(void)
{
    header.count = 0;
    store(HEADER_BLOCK, &header, sizeof(header));
}

void
journal_mount(void)
{
    if (!disk) {
        disk = ipc_connect("disk", 0);
        cache.data = reserve_resident(CACHED * sizeof(*cache.data));
    }
    memset(cache.block, 0, sizeof(cache.block));
    memset(cache.last_use, 0, sizeof(cache.last_use));
    load(HEADER_BLOCK, &header, sizeof(header));
    if (header.count > JOURNAL_SLOTS)
        xpc_fail("fs: the journal is damaged");
    for (uint32_t slot = 0; slot < header.count; ++slot) {
        load(1 + slot, cache.data[0], DISK_BLOCK_BYTES);
        store(header.homes[slot], cache.data[0], DISK_BLOCK_BYTES);
    }
    retire();
}

static int
find(uint32_t block)
{
    for (int place = 0; place < CACHED; ++place) {
        if (cache.block[place] == block)
            return place;
    }
    return -1;
}

static int
fetch(uint32_t block, int needs_contents)
{
    int place = find(block);
    if (place < 0) {
        place = 0;
        for (int other = 1; other < CACHED; ++other) {
            if (cache.last_use[other] < cache.last_use[place])
                place = other;
        }
        cache.block[place] = block;
        if (needs_contents)
            load(block, cache.data[place], DISK_BLOCK_BYTES);
    }
    if (cache.last_use[place] != PINNED)
        cache.last_use[place] = ++cache.uses;
    return place;
}

static void
enlist(uint32_t block, void *data)
{
    if (header.count == JOURNAL_SLOTS)
        xpc_fail("fs: a transaction has outgrown the journal");
    header.homes[header.count] = block;
    contents[header.count++] = data;
}

static void *
pin(int place)
{
    if (cache.last_use[place] != PINNED)
        enlist(cache.block[place], cache.data[place]);
    cache.last_use[place] = PINNED;
    return cache.data[place];
}

const void *
journal_read(uint32_t block)
{
    return cache.data[fetch(block, 1)];
}

void *
journal_change(uint32_t block)
{
    return pin(fetch(block, 1));
}

void *
journal_change_to_zeros(uint32_t block)
{
    return memset(pin(fetch(block, 0)), 0, DISK_BLOCK_BYTES);
}

void
journal_read_into(uint32_t block, void *data)
{
    load(block, data, DISK_BLOCK_BYTES);
}

void
journal_write_from(uint32_t block, void *data)
{
    const int stale = find(block);
    if (stale >= 0) {
        cache.block[stale] = HEADER_BLOCK;
        cache.last_use[stale] = 0;
    }
    enlist(block, data);
}

unsigned
journal_room(void)
{
    return JOURNAL_SLOTS - header.count;
}

void
journal_commit(void)
{
    if (!header.count)
        return;
    for (uint32_t slot = 0; slot < header.count; ++slot)
        store(1 + slot, contents[slot], DISK_BLOCK_BYTES);
    store(HEADER_BLOCK, &header, sizeof(header));
    for (uint32_t slot = 0; slot < header.count; ++slot)
        store(header.homes[slot], contents[slot], DISK_BLOCK_BYTES);
    retire();
    for (int place = 0; place < CACHED; ++place) {
        if (cache.last_use[place] == PINNED)
            cache.last_use[place] = ++cache.uses;
    }
}
