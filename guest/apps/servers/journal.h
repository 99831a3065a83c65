/*
 * The file system's blocks: a small cache, and a redo journal for data and
 * metadata alike. A transaction reaches the disk whole or not at all.
 */

#ifndef XPC_APPS_JOURNAL_H
#define XPC_APPS_JOURNAL_H

#include <stddef.h>
#include <stdint.h>

/* The disk starts with a header, and then room for one transaction. */
#define JOURNAL_SLOTS 24
#define JOURNAL_BLOCKS (1 + JOURNAL_SLOTS)

/* Connects to the disk. */
void journal_setup(void);

/*
 * All that follows goes between these two, and there a handler's message can
 * be reached only by what takes it as an argument. Leaving commits.
 */
void journal_enter(void);
void journal_leave(void);

/* Each takes at most a block. */
void journal_copy_in(void *to, const void *message, size_t length);
void journal_copy_out(void *message, const void *from, size_t length);

/* Forget all that is in memory, and finish what the disk has committed. */
void journal_mount(void);

/* A cached block stays where it is while 7 others are read. */
const void *journal_read(uint32_t block);
void *journal_change(uint32_t block);
void *journal_change_to_zeros(uint32_t block);

/*
 * Whole blocks bypass the cache: that part of the message is handed on.
 * What is written must stay as it is, and not be read, until the commit.
 */
void journal_read_into(uint32_t block, void *message);
void journal_write_from(uint32_t block, void *message);

/* How many more blocks this transaction can take. */
unsigned journal_room(void);

void journal_commit(void);

#endif /* XPC_APPS_JOURNAL_H */
