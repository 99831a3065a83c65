/* SQLite with no operating system beneath it. Any error ends the program. */

#ifndef XPC_APPS_DATABASE_H
#define XPC_APPS_DATABASE_H

#include <sqlite3.h>

/* Gives SQLite its memory, so that it never makes a system call. */
void database_start(void);

/* The same with the C library's heap, so that connections may run at once. */
void database_start_for_threads(void);

/* Puts files on the service "files". Without it, only ":memory:" opens. */
void database_use_file_server(void);
/* Each thread must then, before it opens one. */
void database_connect_to_files(void);

sqlite3 *database_open(const char *name);
sqlite3_stmt *database_prepare(sqlite3 *db, const char *sql);
void database_run(sqlite3 *db, const char *sql);

/* Whether there is another row. After the last, the statement is reset. */
int database_step(sqlite3_stmt *statement);

#endif /* XPC_APPS_DATABASE_H */
