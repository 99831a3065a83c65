#include "database.h"

#include "app.h"

#define HEAP_BYTES (16 << 20)
#define CACHED_PAGES 512 /* about SQLite's default of 2,000 KiB */

static int
no_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
        int *granted)
{
    file->pMethods = NULL;
    return SQLITE_CANTOPEN;
}

static int
same_path(sqlite3_vfs *vfs, const char *name, int room, char *path)
{
    sqlite3_snprintf(room, path, "%s", name);
    return SQLITE_OK;
}

static int
fixed_randomness(sqlite3_vfs *vfs, int length, char *bytes)
{
    fill(bytes, length, 0);
    return length;
}

static int
fixed_time(sqlite3_vfs *vfs, double *julian_day)
{
    *julian_day = 2440587.5;
    return SQLITE_OK;
}

int
sqlite3_os_init(void)
{
    static sqlite3_vfs bare = {.iVersion = 1,
                               .szOsFile = sizeof(sqlite3_file),
                               .mxPathname = 64,
                               .zName = "bare",
                               .xOpen = no_file,
                               .xFullPathname = same_path,
                               .xRandomness = fixed_randomness,
                               .xCurrentTime = fixed_time};
    return sqlite3_vfs_register(&bare, 1);
}

int
sqlite3_os_end(void)
{
    return SQLITE_OK;
}

void
database_start(void)
{
    int header = 0;
    sqlite3_config(SQLITE_CONFIG_PCACHE_HDRSZ, &header);
    const int slot = (PAGE_BYTES + header + 63) / 64 * 64;
    void *const pages = reserve((size_t)slot * CACHED_PAGES);
    if (sqlite3_config(SQLITE_CONFIG_PAGECACHE, pages, slot, CACHED_PAGES) ||
        sqlite3_config(SQLITE_CONFIG_HEAP, reserve(HEAP_BYTES), HEAP_BYTES,
                       32) ||
        sqlite3_initialize())
        xpc_fail("SQLite does not start");
}

/* With no counts of memory, connections have nothing in common that changes.
 */
void
database_start_for_threads(void)
{
    if (sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0) || sqlite3_initialize())
        xpc_fail("SQLite does not start");
}

__attribute__((noreturn)) static void
fail(sqlite3 *db, const char *doing)
{
    xpc_fail("SQLite: %s: %s", doing, sqlite3_errmsg(db));
}

sqlite3 *
database_open(const char *name)
{
    sqlite3 *db;
    if (sqlite3_open(name, &db))
        fail(db, name);
    return db;
}

sqlite3_stmt *
database_prepare(sqlite3 *db, const char *sql)
{
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(db, sql, -1, &statement, NULL))
        fail(db, sql);
    return statement;
}

void
database_run(sqlite3 *db, const char *sql)
{
    if (sqlite3_exec(db, sql, NULL, NULL, NULL))
        fail(db, sql);
}

int
database_step(sqlite3_stmt *statement)
{
    if (sqlite3_step(statement) == SQLITE_ROW)
        return 1;
    if (sqlite3_reset(statement))
        fail(sqlite3_db_handle(statement), sqlite3_sql(statement));
    return 0;
}
