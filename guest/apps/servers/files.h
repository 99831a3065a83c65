/*
 * The service "files": a journalling file system with one directory, over the
 * service "disk". A call's changes are on the disk when it returns. A failure
 * is a negative errno.
 */

#ifndef XPC_APPS_FILES_H
#define XPC_APPS_FILES_H

#include "../app.h"

#define FILES_NAME_BYTES 28

enum files_op
{
    FILES_FIND,
    FILES_CREATE,
    FILES_REMOVE,
    FILES_READ,
    FILES_WRITE,
    FILES_SIZE,
    FILES_TRUNCATE,
    FILES_REMOUNT,
};

static inline long
files_op(enum files_op kind, long file, uint64_t offset)
{
    return (long)(kind | (uint64_t)file << 8 | offset << 16);
}

/* FILES_FIND, FILES_CREATE or FILES_REMOVE. Gives the file's number. */
static inline long
files_named(struct ipc_port *port, enum files_op kind, const char *name)
{
    _Alignas(16) char padded[FILES_NAME_BYTES] = {0};
    if (strlen(name) >= sizeof(padded))
        xpc_fail("fs: the name '%s' is too long", name);
    memcpy(padded, name, strlen(name) + 1);
    return ipc_request(port, kind, padded, sizeof(padded), sizeof(padded));
}

/* Gives the bytes read, which are fewer at the end of the file. */
static inline long
files_read(struct ipc_port *port, long file, uint64_t offset, void *data,
           size_t length)
{
    return ipc_request(port, files_op(FILES_READ, file, offset), data, 0,
                       length);
}

/* Gives 0. The data is left as it was. */
static inline long
files_write(struct ipc_port *port, long file, uint64_t offset, void *data,
            size_t length)
{
    return ipc_request(port, files_op(FILES_WRITE, file, offset), data, length,
                       length);
}

/* FILES_SIZE, FILES_TRUNCATE or FILES_REMOUNT. */
static inline long
files_control(struct ipc_port *port, enum files_op kind, long file,
              uint64_t size)
{
    return ipc_call(port, files_op(kind, file, size), NULL, 0);
}

#endif /* XPC_APPS_FILES_H */
