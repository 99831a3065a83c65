/* oltp's database tier: SQLite, in memory. */

#include "../database.h"
#include "tiers.h"

/* clang-format off */
static const char shop[] =
    "CREATE TABLE products (id INTEGER PRIMARY KEY, category, actor, title, price);"
    "CREATE TABLE inventory (id INTEGER PRIMARY KEY, stock, sales);"
    "CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT UNIQUE, password);"
    "CREATE TABLE orders (id INTEGER PRIMARY KEY, customer, total);"
    "CREATE TABLE lines (purchase, product, quantity);"
    "CREATE INDEX by_category ON products (category);"
    "CREATE INDEX by_actor ON products (actor);"
    "CREATE INDEX by_customer ON orders (customer);"
    "INSERT INTO products SELECT id, id % " XPC_STRING(SHOP_CATEGORIES) ", "
        "'actor' || (id / " XPC_STRING(SHOP_FILMS_OF_AN_ACTOR) "), "
        "'Film ' || id, " XPC_STRING(SHOP_PRICE(id)) " FROM ids;"
    "INSERT INTO inventory SELECT id, " XPC_STRING(SHOP_STOCK) ", 0 FROM ids;"
    "INSERT INTO customers SELECT id, 'user' || id, 'secret' || id FROM ids;";
/* clang-format on */

static void *
sql_setup(unsigned instance)
{
    database_start();
    sqlite3 *const db = database_open(":memory:");
    char numbers[160];
    snprintf(numbers, sizeof(numbers),
             "CREATE TABLE ids AS WITH n(id) AS (SELECT 0 UNION ALL "
             "SELECT id + 1 FROM n LIMIT %lu) SELECT id FROM n",
             (unsigned long)xpc_param("app.records", 1000));
    database_run(db, numbers);
    database_run(db, shop);
    return db;
}

static long
sql_handle(void *db, long sent, void *message, size_t room)
{
    char sql[512];
    if ((size_t)sent >= least(sizeof(sql), room))
        return -1;
    memcpy(sql, message, sent);
    sql[sent] = '\0';

    sqlite3_stmt *const statement = database_prepare(db, sql);
    char *const rows = message;
    size_t used = 0;
    while (database_step(statement)) {
        for (int i = 0; i < sqlite3_column_count(statement); ++i) {
            const unsigned char *const text =
                sqlite3_column_text(statement, i);
            const size_t length = sqlite3_column_bytes(statement, i);
            if (used + length + 2 > room)
                xpc_fail("oltp: too many rows for: %s", sql);
            if (text)
                memcpy(rows + used, text, length);
            used += length;
            rows[used++] = '\t';
        }
        rows[used++] = '\n';
    }
    sqlite3_finalize(statement);
    return (long)used;
}

IPC_SERVICE(sql, sql_setup, sql_handle);
