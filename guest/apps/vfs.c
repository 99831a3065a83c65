/* SQLite's files, on the service "files". Each has one user, so no locks. */

#include <errno.h>

#include "database.h"
#include "servers/files.h"

#define SECTOR_BYTES 512

struct file
{
    sqlite3_file base;
    long number;
};

static _Thread_local struct ipc_port *port;

static long
number_of(sqlite3_file *file)
{
    return ((struct file *)file)->number;
}

static int
read_file(sqlite3_file *file, void *data, int length, sqlite3_int64 offset)
{
    const long got = files_read(port, number_of(file), offset, data, length);
    if (got < 0)
        return SQLITE_IOERR_READ;
    memset((char *)data + got, 0, length - got);
    return got < length ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

static int
write_file(sqlite3_file *file, const void *data, int length,
           sqlite3_int64 offset)
{
    /* A message must be writable, and some short ones are constants. */
    char copy[64];
    void *const message = (size_t)length <= sizeof(copy)
                              ? memcpy(copy, data, length)
                              : (void *)data;
    return files_write(port, number_of(file), offset, message, length)
               ? SQLITE_IOERR_WRITE
               : SQLITE_OK;
}

static int
truncate_file(sqlite3_file *file, sqlite3_int64 size)
{
    return files_control(port, FILES_TRUNCATE, number_of(file), size)
               ? SQLITE_IOERR_TRUNCATE
               : SQLITE_OK;
}

static int
file_size(sqlite3_file *file, sqlite3_int64 *size)
{
    *size = files_control(port, FILES_SIZE, number_of(file), 0);
    return *size < 0 ? SQLITE_IOERR_FSTAT : SQLITE_OK;
}

static int
close_file(sqlite3_file *file)
{
    return SQLITE_OK;
}

/* To lock, or to sync: a write is already on the disk. */
static int
nothing_to_do(sqlite3_file *file, int how)
{
    return SQLITE_OK;
}

static int
is_reserved(sqlite3_file *file, int *reserved)
{
    *reserved = 0;
    return SQLITE_OK;
}

static int
no_control(sqlite3_file *file, int op, void *argument)
{
    return SQLITE_NOTFOUND;
}

static int
sector_size(sqlite3_file *file)
{
    return SECTOR_BYTES;
}

/* As SQLite assumes of a Unix file. */
static int
characteristics(sqlite3_file *file)
{
    return SQLITE_IOCAP_POWERSAFE_OVERWRITE;
}

static int
open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
          int *granted)
{
    static const sqlite3_io_methods methods = {
        .iVersion = 1,
        .xClose = close_file,
        .xRead = read_file,
        .xWrite = write_file,
        .xTruncate = truncate_file,
        .xSync = nothing_to_do,
        .xFileSize = file_size,
        .xLock = nothing_to_do,
        .xUnlock = nothing_to_do,
        .xCheckReservedLock = is_reserved,
        .xFileControl = no_control,
        .xSectorSize = sector_size,
        .xDeviceCharacteristics = characteristics};
    const enum files_op how =
        flags & SQLITE_OPEN_CREATE ? FILES_CREATE : FILES_FIND;
    const long number = name ? files_named(port, how, name) : -EINVAL;
    *(struct file *)file =
        (struct file){{number < 0 ? NULL : &methods}, number};
    if (granted)
        *granted = flags;
    return number < 0 ? SQLITE_CANTOPEN : SQLITE_OK;
}

static int
delete_file(sqlite3_vfs *vfs, const char *name, int sync)
{
    return files_named(port, FILES_REMOVE, name) < 0
               ? SQLITE_IOERR_DELETE_NOENT
               : SQLITE_OK;
}

static int
file_exists(sqlite3_vfs *vfs, const char *name, int how, int *exists)
{
    *exists = files_named(port, FILES_FIND, name) >= 0;
    return SQLITE_OK;
}

void
database_connect_to_files(void)
{
    port = ipc_connect("files", 0);
}

void
database_use_file_server(void)
{
    static sqlite3_vfs vfs;
    vfs = *sqlite3_vfs_find("bare");
    vfs.zName = "files";
    vfs.szOsFile = sizeof(struct file);
    vfs.xOpen = open_file;
    vfs.xDelete = delete_file;
    vfs.xAccess = file_exists;
    sqlite3_vfs_register(&vfs, 1);
}
