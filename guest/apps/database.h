/* SQLite with no operating system beneath it. Any error ends the program. */

#ifndef XPC_APPS_DATABASE_H
#define XPC_APPS_DATABASE_H

#include <sqlite3.h>

/* Gives SQLite its memory, so that it never makes a system call. */
void database_start(void);

/* Puts files on the service "files". Without it, only ":memory:" opens. */
void database_use_file_server(void);

sqlite3 *database_open(const char *name);
sqlite3_stmt *database_prepare(sqlite3 *db, const char *sql);
void database_run(sqlite3 *db, const char *sql);

/* Whether there is another row. After the last, the statement is reset. */
int database_step(sqlite3_stmt *statement);

#endif /* XPC_APPS_DATABASE_H */
