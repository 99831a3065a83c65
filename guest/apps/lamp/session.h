/*
 * The calls of MariaDB's client library that the shop makes, on the thread's
 * own connection. These are the boundary between the tiers under dIPC.
 */

#ifndef XPC_APPS_LAMP_SESSION_H
#define XPC_APPS_LAMP_SESSION_H

#include <stddef.h>

#define LAMP_FOLDER "/dev/shm/lamp"
/* The variable that says how PHP reaches MariaDB. */
#define LAMP_WAY "LAMP_WAY"
/* The one that gives a pool of php-fpm its core. */
#define LAMP_CORE "LAMP_CORE"

#define MARIADB_SOCKET LAMP_FOLDER "/mariadb.socket"
#define MARIADB_NAME "lamp/mariadb"
/* The same for the server and for the library. */
#define MARIADB_OPTIONS                                                     \
    "--no-defaults", "--loose-skip-innodb",                                 \
        "--default-storage-engine=MyISAM", "--skip-grant-tables",           \
        "--skip-networking", "--loose-skip-ssl", ("--tmpdir=" LAMP_FOLDER), \
        "--key-buffer-size=1M", "--aria-pagecache-buffer-size=256K",        \
        "--max-connections=32", "--table-open-cache=256", "--log-error=log"

/* Under dIPC a row comes with a capability for itself, one for each of its
 * values, and one for their lengths. */
#define SESSION_COLUMNS_MAX 4

struct session_calls
{
    /* Whether it has succeeded. A call that dIPC unwinds returns 0 too. */
    int (*query)(const char *statement, size_t length);
    /* The number of columns, which is 0 if there are no rows to fetch. */
    int (*store_result)(void);
    char **(*fetch_row)(void);
    unsigned long *(*fetch_lengths)(void);
    void (*free_result)(void);
};

#define SESSION_CALLS 5

/* As dipc_signature's, for each of those. */
#define SESSION_SIGNATURES                                    \
    {{.inputs = 2, .outputs = 1, .capabilities = 1},          \
     {.outputs = 1},                                          \
     {.outputs = 1, .capabilities = SESSION_COLUMNS_MAX + 2}, \
     {.outputs = 1, .capabilities = SESSION_COLUMNS_MAX + 2}, \
     {0}}

/* glibc's memcpy may read all of any 16 aligned bytes that it needs one of. */
#define SESSION_LEND_TEXT(capability, text, length)                    \
    codoms_make(capability, CODOMS_READ, (text) - (size_t)(text) % 16, \
                ((size_t)(text) % 16 + (length) + 15) / 16 * 16)

/* With the whole server in this process, or through its socket. */
const struct session_calls *session_start(int embedded);

__attribute__((noreturn)) void session_fail(const char *doing,
                                            const char *why);

#endif /* XPC_APPS_LAMP_SESSION_H */
