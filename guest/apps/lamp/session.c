#define _GNU_SOURCE

#include "session.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PAUSE_MICROSECONDS 10000
/* Otherwise a try that fails clears the limit on columns, among others. */
#define REMEMBER_OPTIONS (1UL << 31)
/* From MariaDB 11.4 on, this option would ask for TLS even on a Unix socket.
 */
#define VERIFY_CERTIFICATE 21

/* libmariadb and libmariadbd have the same interface. */
static struct
{
    int (*server_init)(int count, char **options, char **groups);
    char (*thread_init)(void);
    void *(*init)(void *);
    int (*options)(void *, int option, const void *value);
    void *(*real_connect)(void *, const char *host, const char *user,
                          const char *password, const char *database,
                          unsigned port, const char *socket,
                          unsigned long flags);
    int (*real_query)(void *, const char *statement, unsigned long length);
    const char *(*error)(void *);
    void *(*store_result)(void *);
    unsigned (*num_fields)(void *result);
    char **(*fetch_row)(void *result);
    unsigned long *(*fetch_lengths)(void *result);
    void (*free_result)(void *result);
} mysql;

static _Thread_local void *connection, *result;
/* MariaDB makes its log the standard error. */
static int errors = STDERR_FILENO;

/*
 * The embedded MariaDB asks this at every statement, and the server once. On a
 * first thread glibc would parse /proc/self/maps, which costs several times
 * the statement, and under dIPC it would name another stack. With no answer,
 * MariaDB goes by the stack pointer.
 */
int
pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes)
{
    return ENOSYS;
}

void
session_fail(const char *doing, const char *why)
{
    dprintf(errors, "lamp: %s: %s\n", doing, why);
    _exit(1);
}

/* Pins this process, and mariadbd's thread for its connection. */
static void
move_to(int core)
{
    static const char whose[] =
        "SELECT tid FROM information_schema.processlist"
        " WHERE id = CONNECTION_ID()";
    if (mysql.real_query(connection, whose, sizeof(whose) - 1))
        session_fail("find MariaDB's thread", mysql.error(connection));
    void *const found = mysql.store_result(connection);
    const pid_t thread = (pid_t)strtol(*mysql.fetch_row(found), NULL, 10);
    mysql.free_result(found);
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(core, &cores);
    if (!thread || sched_setaffinity(thread, sizeof(cores), &cores) ||
        sched_setaffinity(0, sizeof(cores), &cores))
        session_fail("pin PHP and MariaDB", "Linux has refused");
}

static int
query(const char *statement, size_t length)
{
    if (!connection) {
        mysql.thread_init();
        connection = mysql.init(NULL);
        mysql.options(connection, VERIFY_CERTIFICATE, &(char){0});
        while (!mysql.real_connect(connection, NULL, "root", NULL, NULL, 0,
                                   MARIADB_SOCKET, REMEMBER_OPTIONS))
            usleep(PAUSE_MICROSECONDS);
        const char *const core = getenv(LAMP_CORE);
        if (core)
            move_to((int)strtol(core, NULL, 10));
    }
    const int failed = mysql.real_query(connection, statement, length);
    if (failed)
        dprintf(errors, "lamp: %s\n", mysql.error(connection));
    return !failed;
}

static int
store_result(void)
{
    result = connection ? mysql.store_result(connection) : NULL;
    return result ? (int)mysql.num_fields(result) : 0;
}

static char **
fetch_row(void)
{
    return result ? mysql.fetch_row(result) : NULL;
}

static unsigned long *
fetch_lengths(void)
{
    return result ? mysql.fetch_lengths(result) : NULL;
}

static void
free_result(void)
{
    mysql.free_result(result);
    result = NULL;
}

static void *
find(void *library, const char *name)
{
    void *const found = library ? dlsym(library, name) : NULL;
    if (!found)
        session_fail("load MariaDB", dlerror());
    return found;
}

const struct session_calls *
session_start(int embedded)
{
    static const struct session_calls calls = {query, store_result, fetch_row,
                                               fetch_lengths, free_result};
    errors = dup(STDERR_FILENO);
    void *const library =
        dlopen(embedded ? "libmariadbd.so.19" : "libmariadb.so.3", RTLD_LAZY);
#define FIND(name) (mysql.name = find(library, "mysql_" #name))
    FIND(server_init);
    FIND(thread_init);
    FIND(init);
    FIND(options);
    FIND(real_connect);
    FIND(real_query);
    FIND(error);
    FIND(store_result);
    FIND(num_fields);
    FIND(fetch_row);
    FIND(fetch_lengths);
    FIND(free_result);

    static char folder[64];
    static char *options[] = {"mariadb", MARIADB_OPTIONS, folder, NULL};
    snprintf(folder, sizeof(folder), "--datadir=" LAMP_FOLDER "/data/%d",
             getpid());
    if (embedded)
        mkdir(folder + sizeof("--datadir"), 0777);
    if (mysql.server_init(embedded ? sizeof(options) / sizeof(*options) - 1
                                   : 0,
                          options, NULL))
        session_fail("start MariaDB", "see its log");
    return &calls;
}
