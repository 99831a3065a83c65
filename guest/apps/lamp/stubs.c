/* libshop.so: what PHP calls by its FFI, and the caller's side of dIPC. */

#include <stdlib.h>
#include <string.h>

#include "session.h"
#include "xpc/dipc.h"

static struct session_calls calls;
static int proxied;

/* PHP trusts the database, and so asks for no isolation. */
static void
import(void)
{
    const struct dipc_signature signatures[] = SESSION_SIGNATURES;
    struct dipc_entry entries[SESSION_CALLS];
    dipc_function *proxies[SESSION_CALLS];
    for (int i = 0; i < SESSION_CALLS; ++i)
        entries[i] = (struct dipc_entry){NULL, signatures[i], DIPC_LOW};
    if (dipc_import(MARIADB_NAME, dom_default(), SESSION_CALLS, entries) < 0)
        session_fail("import " MARIADB_NAME, "dIPC has refused");
    for (int i = 0; i < SESSION_CALLS; ++i)
        proxies[i] = entries[i].address;
    memcpy(&calls, (const void *)proxies, sizeof(calls));
}

int
shop_query(const char *statement, size_t length)
{
    if (!calls.query) {
        const char *const way = getenv(LAMP_WAY) ?: "";
        proxied = strcmp(way, "dipc") == 0;
        if (proxied)
            import();
        else
            calls = *session_start(strcmp(way, "embedded") == 0);
    }
    if (proxied)
        SESSION_LEND_TEXT(0, statement, length);
    const int done = calls.query(statement, length);
    const int error = done || !proxied ? XPC_OK : dipc_error();
    if (error != XPC_OK)
        session_fail(statement, error == XPC_EDEAD
                                    ? "MariaDB has died"
                                    : "dIPC has unwound the call");
    return done;
}

int
shop_store_result(void)
{
    return calls.store_result();
}

char **
shop_fetch_row(void)
{
    return calls.fetch_row();
}

unsigned long *
shop_fetch_lengths(void)
{
    return calls.fetch_lengths();
}

void
shop_free_result(void)
{
    calls.free_result();
}
