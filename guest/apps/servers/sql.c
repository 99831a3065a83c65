/* oltp's database tier: SQLite, in memory, with a database for each shop. */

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

static struct session
{
    _Alignas(64) sqlite3 *db;
    sqlite3_stmt *statement;
    int has_row;
} sessions[SHOP_CLIENTS_MAX];

static void *
sql_setup(unsigned instance)
{
    const unsigned shops = xpc_param("app.clients", 1);
    shops == 1 ? database_start() : database_start_for_threads();
    char numbers[160];
    snprintf(numbers, sizeof(numbers),
             "CREATE TABLE ids AS WITH n(id) AS (SELECT 0 UNION ALL "
             "SELECT id + 1 FROM n LIMIT %lu) SELECT id FROM n",
             (unsigned long)xpc_param("app.records", 1000));
    for (unsigned n = 0; n < shops; ++n) {
        sessions[n].db = database_open(":memory:");
        database_run(sessions[n].db, numbers);
        database_run(sessions[n].db, shop);
    }
    return NULL;
}

static long
query(struct session *session, const char *message, size_t sent)
{
    char sql[512];
    if (sent >= sizeof(sql) || session->statement)
        return -1;
    memcpy(sql, message, sent);
    sql[sent] = '\0';
    session->statement = database_prepare(session->db, sql);
    session->has_row = database_step(session->statement);
    return 0;
}

static size_t
fetch_row(struct session *session, char *row, size_t room)
{
    sqlite3_stmt *const statement = session->statement;
    size_t used = 0;
    if (!session->has_row)
        return 0;
    for (int i = 0; i < sqlite3_column_count(statement); ++i) {
        const unsigned char *const text = sqlite3_column_text(statement, i);
        const size_t length = sqlite3_column_bytes(statement, i);
        if (used + length + 2 > room)
            xpc_fail("oltp: too many rows for: %s", sqlite3_sql(statement));
        if (text)
            memcpy(row + used, text, length);
        used += length;
        row[used++] = '\t';
    }
    row[used++] = '\n';
    session->has_row = database_step(statement);
    return used;
}

static long
free_result(struct session *session)
{
    sqlite3_finalize(session->statement);
    *session = (struct session){session->db};
    return 0;
}

static long
sql_handle(void *unused, long op, void *message, size_t room)
{
    const struct tiers_op asked = tiers_asked(op);
    struct session *const session = &sessions[asked.shop];
    if (!session->db || asked.sent > room)
        return -1;
    switch (asked.verb) {
    case SQL_QUERY: return query(session, message, asked.sent);
    case SQL_FETCH_ROW: return (long)fetch_row(session, message, room);
    case SQL_FREE_RESULT: return free_result(session);
    default: break;
    }
    if (query(session, message, asked.sent) != 0)
        return -1;
    size_t used = 0;
    while (session->has_row)
        used += fetch_row(session, (char *)message + used, room - used);
    free_result(session);
    return (long)used;
}

IPC_SERVICE(sql, sql_setup, sql_handle);
