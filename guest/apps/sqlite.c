/*
 * YCSB's core workloads on SQLite, each statement a transaction. The client
 * knows how often each field has been written, and so what it must hold.
 */

#include <math.h>

#include "app.h"
#include "database.h"

#define FIELDS 10
#define FIELD_BYTES 100
#define KEY_BYTES 12
#define LONGEST_SCAN 100
#define ZIPF_EXPONENT 0.99
#define MAX_RECORDS 40000 /* which fill most of the largest file */

enum operation
{
    READ,
    SCAN,
    UPDATE,
    INSERT,
    READ_MODIFY_WRITE,
};

static const struct workload
{
    const char *name;
    enum operation usual, other;
    /* One operation in so many is the other. */
    unsigned period;
    int prefers_latest;
} workloads[] = {
    {"a", READ, UPDATE, 2},  {"b", READ, UPDATE, 20},
    {"c", READ, READ, 1},    {"d", READ, INSERT, 20, 1},
    {"e", SCAN, INSERT, 20}, {"f", READ, READ_MODIFY_WRITE, 2},
};

static const struct workload *workload;
static sqlite3 *db;
static sqlite3_stmt *reading, *scanning, *inserting, *updating[FIELDS];
static uint32_t (*versions)[FIELDS];
static uint64_t *popularity; /* by rank, summed */
static uint64_t loaded, records, steps, seed, digest;

static inline __attribute__((always_inline)) void
start_timing(void)
{
    switch (workload ? workload->name[0] : 0) {
    case 'a': XPC_PHASE("ycsb-a"); break;
    case 'b': XPC_PHASE("ycsb-b"); break;
    case 'c': XPC_PHASE("ycsb-c"); break;
    case 'd': XPC_PHASE("ycsb-d"); break;
    case 'e': XPC_PHASE("ycsb-e"); break;
    default: XPC_PHASE("ycsb-f");
    }
}

static void
make_key(char key[KEY_BYTES], uint64_t record)
{
    memcpy(key, "user0000", 8); // NOLINT(bugprone-not-null-terminated-result)
    for (int at = KEY_BYTES - 1; at >= 4; --at, record /= 10)
        key[at] = (char)('0' + record % 10);
}

static uint64_t
seed_of(uint64_t record, int field)
{
    return (uint64_t)versions[record][field] << 32 | (record * FIELDS + field);
}

/* Run a query that must give `count` records, from `first` on. */
static void
expect_records(sqlite3_stmt *query, uint64_t first, uint64_t count)
{
    char key[KEY_BYTES];
    make_key(key, first);
    start_timing();
    sqlite3_bind_text(query, 1, key, KEY_BYTES, SQLITE_STATIC);
    if (query == scanning)
        sqlite3_bind_int64(query, 2, (sqlite3_int64)count);
    uint64_t record = first;
    for (; database_step(query); ++record) {
        const void *values[FIELDS];
        int sound = record < records;
        for (int field = 0; field < FIELDS; ++field) {
            values[field] = sqlite3_column_blob(query, 1 + field);
            sound &= sqlite3_column_bytes(query, 1 + field) == FIELD_BYTES;
        }
        XPC_PHASE("");
        for (int field = 0; field < FIELDS; ++field) {
            if (!sound ||
                !is_filled(values[field], FIELD_BYTES, seed_of(record, field)))
                xpc_fail("sqlite: record %lu is wrong", (unsigned long)record);
            digest = hash_bytes(digest, values[field], 8);
        }
        start_timing();
    }
    XPC_PHASE("");
    if (record != least(first + count, records))
        xpc_fail("sqlite: a query gave the wrong number of records");
}

static void
write_fields(sqlite3_stmt *statement, uint64_t record, int first, int count)
{
    char key[KEY_BYTES], values[FIELDS][FIELD_BYTES];
    make_key(key, record);
    for (int i = 0; i < count; ++i) {
        ++versions[record][first + i];
        fill(values[i], FIELD_BYTES, seed_of(record, first + i));
    }
    start_timing();
    sqlite3_bind_text(statement, 1, key, KEY_BYTES, SQLITE_STATIC);
    for (int i = 0; i < count; ++i)
        sqlite3_bind_blob(statement, 2 + i, values[i], FIELD_BYTES,
                          SQLITE_STATIC);
    database_step(statement);
    XPC_PHASE("");
}

static void
insert_record(void)
{
    if (records == MAX_RECORDS)
        xpc_fail("sqlite: over the limit of %d records", MAX_RECORDS);
    write_fields(inserting, records++, 0, FIELDS);
}

static void
rank_records(void)
{
    popularity = reserve(loaded * sizeof(*popularity));
    uint64_t sum = 0;
    for (uint64_t rank = 0; rank < loaded; ++rank) {
        sum += (uint64_t)(1e9 / pow((double)rank + 1, ZIPF_EXPONENT));
        popularity[rank] = sum;
    }
}

/* By Zipf's law. The popular records are the newest, or are scattered. */
static uint64_t
choose_record(void)
{
    const uint64_t drawn = random_below(&seed, popularity[loaded - 1]);
    uint64_t rank = 0;
    for (uint64_t above = loaded - 1; rank < above;) {
        const uint64_t middle = (rank + above) / 2;
        if (popularity[middle] <= drawn)
            rank = middle + 1;
        else
            above = middle;
    }
    return workload->prefers_latest ? records - 1 - rank
                                    : scramble(rank + GOLDEN) % loaded;
}

static void
step(void)
{
    const enum operation operation =
        steps++ % workload->period ? workload->usual : workload->other;
    const uint64_t record = choose_record();
    if (operation == INSERT)
        insert_record();
    if (operation == SCAN)
        expect_records(scanning, record,
                       1 + random_below(&seed, LONGEST_SCAN));
    if (operation == READ || operation == READ_MODIFY_WRITE)
        expect_records(reading, record, 1);
    if (operation == UPDATE || operation == READ_MODIFY_WRITE) {
        const int field = (int)random_below(&seed, FIELDS);
        write_fields(updating[field], record, field, 1);
    }
}

static void
load(void)
{
    db = database_open("ycsb.db");
    database_run(db, "CREATE TABLE usertable (key TEXT PRIMARY KEY, field0, "
                     "field1, field2, field3, field4, field5, field6, field7, "
                     "field8, field9)");
    reading = database_prepare(db, "SELECT * FROM usertable WHERE key = ?");
    scanning = database_prepare(
        db, "SELECT * FROM usertable WHERE key >= ? ORDER BY key LIMIT ?");
    inserting = database_prepare(
        db, "INSERT INTO usertable VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (int field = 0; field < FIELDS; ++field) {
        char sql[] = "UPDATE usertable SET field# = ?2 WHERE key = ?1";
        *strchr(sql, '#') = (char)('0' + field);
        updating[field] = database_prepare(db, sql);
    }
    database_run(db, "BEGIN");
    while (records < loaded)
        insert_record();
    database_run(db, "COMMIT");
}

/* With SQLite's cache emptied, every record must come back from the disk. */
static void
verify(void)
{
    sqlite3_db_release_memory(db);
    expect_records(scanning, 0, records + 1);
    sqlite3_stmt *const check = database_prepare(db, "PRAGMA integrity_check");
    if (!database_step(check) ||
        strcmp((const char *)sqlite3_column_text(check, 0), "ok") != 0)
        xpc_fail("sqlite: the database is damaged");
}

int
main(void)
{
    ipc_start();
    database_start();
    database_use_file_server();
    loaded = xpc_param("app.records", 1000);
    versions = reserve(MAX_RECORDS * sizeof(*versions));
    rank_records();
    load();
    for (size_t i = 0; i < sizeof(workloads) / sizeof(workloads[0]); ++i) {
        workload = &workloads[i];
        /* Whole periods, so that the mix is exact. */
        const uint64_t periods =
            (xpc_param("iterations", 1) - 1) / workload->period + 1;
        steps = 0;
        seed = i << 32;
        if (xpc_param_is("sqlite.workload", "all") ||
            xpc_param_is("sqlite.workload", workload->name))
            REPEAT(periods * workload->period, step());
    }
    verify();
    print_digest("sqlite", digest);
    return 0;
}
