/*
 * MariaDB behind dIPC. Its callers run in it, each with a session of its own.
 * A row stays where MariaDB has it, and goes to PHP by capabilities.
 */

#include <string.h>
#include <unistd.h>

#include "session.h"
#include "xpc/dipc.h"

#define GUARD                                                     \
    (DIPC_REGISTER_CONFIDENTIALITY | DIPC_STACK_CONFIDENTIALITY | \
     DIPC_DCS_CONFIDENTIALITY)
#define STATEMENT_BYTES_MAX 4096

static const struct session_calls *own;
static _Thread_local int columns;

/* The caller could change a statement while it is parsed. */
static int
query(const char *theirs, size_t length)
{
    char statement[STATEMENT_BYTES_MAX];
    if (length >= sizeof(statement))
        return 0;
    memcpy(statement, theirs, length);
    statement[length] = '\0';
    return own->query(statement, length);
}

static int
store_result(void)
{
    columns = own->store_result();
    if (columns > SESSION_COLUMNS_MAX)
        session_fail("store a result", "it has too many columns");
    return columns;
}

static char **
fetch_row(void)
{
    char **const row = own->fetch_row();
    if (!row)
        return NULL;
    const unsigned long *const lengths = own->fetch_lengths();
    codoms_make(0, CODOMS_READ, (const void *)row, columns * sizeof(*row));
    for (int i = 0; i < columns; ++i) {
        if (row[i])
            SESSION_LEND_TEXT(1 + i, row[i], lengths[i]);
    }
    return row;
}

static unsigned long *
fetch_lengths(void)
{
    unsigned long *const lengths = own->fetch_lengths();
    if (lengths)
        codoms_make(SESSION_COLUMNS_MAX + 1, CODOMS_READ, lengths,
                    columns * sizeof(*lengths));
    return lengths;
}

static void
free_result(void)
{
    own->free_result();
}

int
main(void)
{
    own = session_start(1);
    dipc_function *const functions[] = {
        (dipc_function *)query, (dipc_function *)store_result,
        (dipc_function *)fetch_row, (dipc_function *)fetch_lengths,
        free_result};
    const struct dipc_signature signatures[] = SESSION_SIGNATURES;
    struct dipc_entry entries[SESSION_CALLS];
    for (int i = 0; i < SESSION_CALLS; ++i)
        entries[i] = (struct dipc_entry){functions[i], signatures[i], GUARD};
    if (dipc_publish(MARIADB_NAME,
                     entry_register(dom_default(), SESSION_CALLS, entries),
                     DIPC_ANYONE) != XPC_OK)
        session_fail("publish " MARIADB_NAME, "dIPC has refused");
    for (;;)
        pause();
}
