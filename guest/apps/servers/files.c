/* After the journal come the inodes, the bitmap and data. Zeros are empty. */

#include "files.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>

#include "disk.h"
#include "journal.h"

#define BLOCK DISK_BLOCK_BYTES
#define INODE_BLOCK JOURNAL_BLOCKS
#define BITMAP_BLOCK (INODE_BLOCK + 1)
#define FIRST_DATA_BLOCK (BITMAP_BLOCK + 1)
#define DATA_BLOCKS (DISK_BLOCKS - FIRST_DATA_BLOCK)

#define DIRECT 8
#define INDIRECT 16
#define POINTERS (BLOCK / sizeof(uint32_t))
#define MAX_FILE_BYTES (INDIRECT * POINTERS * BLOCK)

/* Writing a block may change the inodes, the bitmap and a table too. */
#define SLOTS_FOR_A_BLOCK 4

struct inode
{
    char name[FILES_NAME_BYTES];
    uint32_t size;
    uint32_t direct[DIRECT], tables[INDIRECT];
};

#define INODES (BLOCK / sizeof(struct inode))

_Static_assert(DATA_BLOCKS <= BLOCK * 8, "the bitmap is one block");

/* No word of the bitmap before this one has a free block. */
static size_t first_free_word;

static const struct inode *
inode_of(size_t file)
{
    return (const struct inode *)journal_read(INODE_BLOCK) + file;
}

static struct inode *
changed_inode(size_t file)
{
    return (struct inode *)journal_change(INODE_BLOCK) + file;
}

/* 0 if the disk is full. */
static uint32_t
take_block(void)
{
    uint64_t *const bitmap = journal_change(BITMAP_BLOCK);
    for (; first_free_word < DATA_BLOCKS / 64; ++first_free_word) {
        uint64_t *const word = &bitmap[first_free_word];
        if (~*word) {
            const int bit = __builtin_ctzll(~*word);
            *word |= UINT64_C(1) << bit;
            return FIRST_DATA_BLOCK + first_free_word * 64 + bit;
        }
    }
    return 0;
}

static void
release_block(uint32_t *pointer)
{
    if (!pointer || !*pointer)
        return;
    const size_t index = *pointer - FIRST_DATA_BLOCK;
    uint64_t *const bitmap = journal_change(BITMAP_BLOCK);
    bitmap[index / 64] &= ~(UINT64_C(1) << index % 64);
    first_free_word = least(first_free_word, index / 64);
    *pointer = 0;
}

/* 0 for a hole. */
static uint32_t
block_of(size_t file, size_t index)
{
    const struct inode *const inode = inode_of(file);
    if (index < DIRECT)
        return inode->direct[index];
    index -= DIRECT;
    const uint32_t table = inode->tables[index / POINTERS];
    return table ? ((const uint32_t *)journal_read(table))[index % POINTERS]
                 : 0;
}

/* Where to note a file's block, or NULL if the disk is full. */
static uint32_t *
changed_pointer(size_t file, size_t index)
{
    struct inode *const inode = changed_inode(file);
    if (index < DIRECT)
        return &inode->direct[index];
    index -= DIRECT;
    uint32_t *const table = &inode->tables[index / POINTERS];
    if (!*table) {
        *table = take_block();
        if (!*table)
            return NULL;
        journal_change_to_zeros(*table);
    }
    return (uint32_t *)journal_change(*table) + index % POINTERS;
}

static long
read_file(size_t file, size_t offset, char *data, size_t length)
{
    static const char zeros[BLOCK];
    const size_t size = inode_of(file)->size;
    length = offset < size ? least(length, size - offset) : 0;
    for (size_t done = 0, part; done < length; done += part) {
        const size_t at = offset + done;
        const uint32_t block = block_of(file, at / BLOCK);
        part = least(length - done, BLOCK - at % BLOCK);
        if (!block)
            journal_copy_out(data + done, zeros, part);
        else if (part == BLOCK)
            journal_read_into(block, data + done);
        else
            journal_copy_out(data + done,
                             (const char *)journal_read(block) + at % BLOCK,
                             part);
    }
    return (long)length;
}

/* A write too long for the journal is several transactions, in order. */
static long
write_file(size_t file, size_t offset, char *data, size_t length)
{
    if (offset + length > MAX_FILE_BYTES)
        return -EFBIG;
    for (size_t done = 0, part; done < length; done += part) {
        if (journal_room() < SLOTS_FOR_A_BLOCK)
            journal_commit();
        const size_t at = offset + done;
        part = least(length - done, BLOCK - at % BLOCK);
        uint32_t block = block_of(file, at / BLOCK);
        if (!block) {
            uint32_t *const pointer = changed_pointer(file, at / BLOCK);
            block = pointer ? take_block() : 0;
            if (!block)
                return -ENOSPC;
            *pointer = block;
            if (part < BLOCK)
                journal_change_to_zeros(block);
        }
        if (part == BLOCK)
            journal_write_from(block, data + done);
        else
            journal_copy_in((char *)journal_change(block) + at % BLOCK,
                            data + done, part);
        if (at + part > inode_of(file)->size)
            changed_inode(file)->size = at + part;
    }
    return 0;
}

_Static_assert(INDIRECT + 3 <= JOURNAL_SLOTS, "truncating is one transaction");

static long
truncate_file(size_t file, size_t size)
{
    if (size > MAX_FILE_BYTES)
        return -EFBIG;
    struct inode *const inode = changed_inode(file);
    const size_t kept = (size + BLOCK - 1) / BLOCK;
    for (size_t index = kept; index * BLOCK < inode->size; ++index) {
        if (block_of(file, index))
            release_block(changed_pointer(file, index));
    }
    for (size_t table = 0; table < INDIRECT; ++table) {
        if (DIRECT + table * POINTERS >= kept)
            release_block(&inode->tables[table]);
    }
    const uint32_t last = size % BLOCK ? block_of(file, size / BLOCK) : 0;
    if (last && size < inode->size)
        memset((char *)journal_change(last) + size % BLOCK, 0,
               BLOCK - size % BLOCK);
    inode->size = size;
    return 0;
}

static long
by_name(enum files_op kind, const void *message, size_t length)
{
    char name[FILES_NAME_BYTES];
    if (length != sizeof(name))
        return -EINVAL;
    journal_copy_in(name, message, sizeof(name));
    if (!name[0])
        return -EINVAL;
    const struct inode *const inodes = inode_of(0);
    long unused = -ENFILE;
    for (size_t file = 0; file < INODES; ++file) {
        if (!inodes[file].name[0]) {
            unused = unused < 0 ? (long)file : unused;
        } else if (memcmp(inodes[file].name, name, sizeof(name)) == 0) {
            if (kind == FILES_REMOVE) {
                truncate_file(file, 0);
                *changed_inode(file) = (struct inode){0};
            }
            return (long)file;
        }
    }
    if (kind != FILES_CREATE)
        return -ENOENT;
    if (unused >= 0)
        memcpy(changed_inode(unused)->name, name, sizeof(name));
    return unused;
}

static void
mount_disk(void)
{
    first_free_word = 0;
    journal_mount();
}

static void *
files_setup(unsigned instance)
{
    journal_setup();
    journal_enter();
    mount_disk();
    journal_leave();
    return NULL;
}

static long
perform(long op, void *message, size_t length)
{
    const enum files_op kind = op & 0xff;
    const size_t file = op >> 8 & 0xff, offset = (uint64_t)op >> 16;
    if (kind == FILES_FIND || kind == FILES_CREATE || kind == FILES_REMOVE)
        return by_name(kind, message, length);
    if (kind == FILES_REMOUNT) {
        mount_disk();
        return 0;
    }
    if (file >= INODES || !inode_of(file)->name[0])
        return -EBADF;
    switch (kind) {
    case FILES_READ: return read_file(file, offset, message, length);
    case FILES_WRITE: return write_file(file, offset, message, length);
    case FILES_SIZE: return inode_of(file)->size;
    case FILES_TRUNCATE: return truncate_file(file, offset);
    default: return -EINVAL;
    }
}

/* Longer than a call holds the lock, unless it is waiting for this core. */
#define SPINS_TO_YIELD (1 << 17)

/* One lock for all, as in the SkyBridge paper's. */
static long
files_handle(void *state, long op, void *message, size_t length)
{
    static atomic_int busy;
    while (atomic_exchange_explicit(&busy, 1, memory_order_acquire)) {
        for (unsigned spins = 1;
             atomic_load_explicit(&busy, memory_order_relaxed); ++spins) {
            if (spins % SPINS_TO_YIELD == 0)
                sched_yield();
        }
    }
    journal_enter();
    const long result = perform(op, message, length);
    journal_leave();
    atomic_store_explicit(&busy, 0, memory_order_release);
    return result;
}

IPC_SERVICE(files, files_setup, files_handle);
