#include "journal.h"

#include "../app.h"
#include "disk.h"

#define CACHED (JOURNAL_SLOTS + 8)
#define HEADER_BLOCK 0 /* also marks an empty place in the cache */
#define PINNED UINT64_MAX

/* Writing it with a count above 0 commits. It is one sector. */
struct header
{
    uint32_t count;
    uint32_t homes[127];
};

/* What the disk is given, and so is kept in the service's workspace. */
struct blocks
{
    char data[CACHED][DISK_BLOCK_BYTES];
    struct header header;
};

static struct ipc_workspace workspace;
static struct header *header;
static struct
{
    void *data;
    int in_message;
} contents[JOURNAL_SLOTS];

static struct
{
    uint32_t block[CACHED];
    uint64_t last_use[CACHED], uses;
    char (*data)[DISK_BLOCK_BYTES];
} cache;

static struct ipc_port *disk;

static void
flip(void)
{
    if (workspace.flip)
        workspace.flip();
}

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
    header->count = 0;
    store(HEADER_BLOCK, header, sizeof(*header));
}

void
journal_setup(void)
{
    disk = ipc_connect("disk", 0);
    workspace = ipc_workspace(sizeof(struct blocks));
    struct blocks *const blocks = workspace.memory;
    cache.data = blocks->data;
    header = &blocks->header;
}

void
journal_enter(void)
{
    flip();
}

void
journal_leave(void)
{
    journal_commit();
    flip();
}

/* With two memories that exclude each other, a copy goes by way of a third. */
static _Alignas(64) char between[DISK_BLOCK_BYTES];

void
journal_copy_in(void *to, const void *message, size_t length)
{
    if (workspace.flip) {
        flip();
        message = memcpy(between, message, length);
        flip();
    }
    memcpy(to, message, length);
}

void
journal_copy_out(void *message, const void *from, size_t length)
{
    if (workspace.flip)
        from = memcpy(between, from, length);
    flip();
    memcpy(message, from, length);
    flip();
}

void
journal_mount(void)
{
    memset(cache.block, 0, sizeof(cache.block));
    memset(cache.last_use, 0, sizeof(cache.last_use));
    load(HEADER_BLOCK, header, sizeof(*header));
    if (header->count > JOURNAL_SLOTS)
        xpc_fail("fs: the journal is damaged");
    for (uint32_t slot = 0; slot < header->count; ++slot) {
        load(1 + slot, cache.data[0], DISK_BLOCK_BYTES);
        store(header->homes[slot], cache.data[0], DISK_BLOCK_BYTES);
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
enlist(uint32_t block, void *data, int in_message)
{
    if (header->count == JOURNAL_SLOTS)
        xpc_fail("fs: a transaction has outgrown the journal");
    header->homes[header->count] = block;
    contents[header->count].data = data;
    contents[header->count++].in_message = in_message;
}

static void *
pin(int place)
{
    if (cache.last_use[place] != PINNED)
        enlist(cache.block[place], cache.data[place], 0);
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
journal_read_into(uint32_t block, void *message)
{
    flip();
    load(block, message, DISK_BLOCK_BYTES);
    flip();
}

void
journal_write_from(uint32_t block, void *message)
{
    const int stale = find(block);
    if (stale >= 0) {
        cache.block[stale] = HEADER_BLOCK;
        cache.last_use[stale] = 0;
    }
    enlist(block, message, 1);
}

unsigned
journal_room(void)
{
    return JOURNAL_SLOTS - header->count;
}

static void
store_slot(uint32_t block, uint32_t slot)
{
    if (contents[slot].in_message)
        flip();
    store(block, contents[slot].data, DISK_BLOCK_BYTES);
    if (contents[slot].in_message)
        flip();
}

void
journal_commit(void)
{
    if (!header->count)
        return;
    for (uint32_t slot = 0; slot < header->count; ++slot)
        store_slot(1 + slot, slot);
    store(HEADER_BLOCK, header, sizeof(*header));
    for (uint32_t slot = 0; slot < header->count; ++slot)
        store_slot(header->homes[slot], slot);
    retire();
    for (int place = 0; place < CACHED; ++place) {
        if (cache.last_use[place] == PINNED)
            cache.last_use[place] = ++cache.uses;
    }
}
