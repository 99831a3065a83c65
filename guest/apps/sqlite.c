/*
 * YCSB's core workloads on SQLite, or four statements apart, each a
 * transaction. A client has a database of its own. It knows how often each
 * field has been written, and so what it must hold.
 */

#include <math.h>
#include <pthread.h>

#include "app.h"
#include "database.h"

#define FIELDS 10
#define FIELD_BYTES 100
#define KEY_BYTES 12
#define LONGEST_SCAN 100
#define ZIPF_EXPONENT 0.99
#define MAX_CLIENTS 16
#define MAX_RECORDS 40000 /* which fill most of the largest file */

enum operation
{
    READ,
    SCAN,
    UPDATE,
    INSERT,
    READ_MODIFY_WRITE,
    DELETE,
};

static const struct workload
{
    /* The value of sqlite.workload that asks for it, and its region. */
    const char *name, *region;
    enum operation usual, other;
    /* One operation in so many is the other. */
    unsigned period;
    int prefers_latest;
} workloads[] = {
    {"a", "ycsb-a", READ, UPDATE, 2},
    {"b", "ycsb-b", READ, UPDATE, 20},
    {"c", "ycsb-c", READ, READ, 1},
    {"d", "ycsb-d", READ, INSERT, 20, 1},
    {"e", "ycsb-e", SCAN, INSERT, 20},
    {"f", "ycsb-f", READ, READ_MODIFY_WRITE, 2},
    {"statements", "insert", INSERT, INSERT, 1},
    {"statements", "update", UPDATE, UPDATE, 1},
    {"statements", "query", READ, READ, 1},
    {"statements", "delete", DELETE, DELETE, 1},
};

#define WORKLOADS (sizeof(workloads) / sizeof(workloads[0]))
#define YCSB_WORKLOADS 6

static unsigned clients;
static pthread_barrier_t together;
static uint64_t *popularity; /* by rank, summed */
static uint64_t loaded, digests[MAX_CLIENTS];

static _Thread_local const struct workload *workload = workloads;
static _Thread_local sqlite3 *db;
static _Thread_local sqlite3_stmt *reading, *scanning, *inserting, *deleting,
    *updating[FIELDS];
static _Thread_local uint32_t (*versions)[FIELDS];
static _Thread_local uint64_t records, steps, seed, digest;

/* Several clients are timed as a whole, with their checks. */
static inline __attribute__((always_inline)) void
start_timing(void)
{
    switch (clients == 1 ? workload - workloads : -1) {
    case 0: XPC_PHASE("ycsb-a"); break;
    case 1: XPC_PHASE("ycsb-b"); break;
    case 2: XPC_PHASE("ycsb-c"); break;
    case 3: XPC_PHASE("ycsb-d"); break;
    case 4: XPC_PHASE("ycsb-e"); break;
    case 5: XPC_PHASE("ycsb-f"); break;
    case 6: XPC_PHASE("insert"); break;
    case 7: XPC_PHASE("update"); break;
    case 8: XPC_PHASE("query"); break;
    case 9: XPC_PHASE("delete"); break;
    default: break;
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
    if (operation == DELETE) /* of those that "insert" has added */
        write_fields(deleting, --records, 0, 0);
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
load(unsigned client)
{
    char name[] = "ycsb-a.db";
    name[5] = (char)('a' + client);
    db = database_open(name);
    database_run(db, "CREATE TABLE usertable (key TEXT PRIMARY KEY, field0, "
                     "field1, field2, field3, field4, field5, field6, field7, "
                     "field8, field9)");
    reading = database_prepare(db, "SELECT * FROM usertable WHERE key = ?");
    scanning = database_prepare(
        db, "SELECT * FROM usertable WHERE key >= ? ORDER BY key LIMIT ?");
    inserting = database_prepare(
        db, "INSERT INTO usertable VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    deleting = database_prepare(db, "DELETE FROM usertable WHERE key = ?");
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

static void
run_together(unsigned client, uint64_t count)
{
    for (uint64_t warm = warmup_for(count); warm; --warm)
        step();
    pthread_barrier_wait(&together);
    if (client == 0)
        xpc_region_begin(workload->region, count * clients);
    pthread_barrier_wait(&together);
    while (count--)
        step();
    pthread_barrier_wait(&together);
    if (client == 0)
        xpc_region_end();
    pthread_barrier_wait(&together);
}

static void *
run_client(void *result)
{
    const unsigned client = (uint64_t *)result - digests;
    database_connect_to_files();
    versions = reserve(MAX_RECORDS * sizeof(*versions));
    load(client);
    for (size_t i = 0; i < WORKLOADS; ++i) {
        workload = &workloads[i];
        if (!xpc_param_is("sqlite.workload", workload->name) &&
            !(xpc_param_is("sqlite.workload", "all") && i < YCSB_WORKLOADS))
            continue;
        /* Whole periods, so that the mix is exact. */
        const uint64_t periods =
            (xpc_param("iterations", 1) - 1) / workload->period + 1;
        steps = 0;
        seed = (i << 32) + client;
        if (clients == 1)
            REPEAT(periods * workload->period, step());
        else
            run_together(client, periods * workload->period);
    }
    verify();
    *(uint64_t *)result = digest;
    return NULL;
}

int
main(void)
{
    ipc_start();
    clients = xpc_param("app.clients", 1);
    loaded = xpc_param("app.records", 1000);
    if (clients == 1)
        database_start();
    else
        database_start_for_threads();
    database_use_file_server();
    rank_records();
    pthread_barrier_init(&together, NULL, clients);
    pthread_t threads[MAX_CLIENTS];
    for (unsigned n = 1; n < clients; ++n) {
        if (pthread_create(&threads[n], NULL, run_client, &digests[n]))
            xpc_fail("sqlite: cannot start client %u", n);
    }
    run_client(digests);
    for (unsigned n = 1; n < clients; ++n) {
        pthread_join(threads[n], NULL);
        digest = hash_bytes(digest, &digests[n], sizeof(digest));
    }
    print_digest("sqlite", digest);
    return 0;
}
