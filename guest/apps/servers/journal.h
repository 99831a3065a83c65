/*
 * The file system's blocks: a small cache, and a redo journal for data and
 * metadata alike. A transaction reaches the disk whole or not at all.
 */

#ifndef XPC_APPS_JOURNAL_H
#define XPC_APPS_JOURNAL_H

#include <stdint.h>

/* The disk starts with a header, and then room for one transaction. */
#define JOURNAL_SLOTS 24
#define JOURNAL_BLOCKS (1 + JOURNAL_SLOTS)

/* Forget all that is in memory, and finish what the disk has committed. */
void journal_mount(void);

/* A cached block stays where it is while 7 others are read. */
const void *journal_read(uint32_t block);
void *journal_change(uint32_t block);
void *journal_change_to_zeros(uint32_t block);

/*
 * Whole blocks bypass the cache: the caller's memory is handed to the disk.
 * What is written must stay as it is, and not be read, until the commit.
 */
void journal_read_into(uint32_t block, void *data);
void journal_write_from(uint32_t block, void *data);

/* How many more blocks this transaction can take. */
unsigned journal_room(void);

void journal_commit(void);

#endif /* XPC_APPS_JOURNAL_H */
