/*
 * Each client has an Apache of its own, on its own core. Left to Linux, two
 * that share a core for a few milliseconds would double a row.
 *
 * unix:      the worker MPM, a pool of php-fpm, and one mariadbd for all, over
 *            Unix sockets.
 *
 * call:      the prefork MPM, with PHP and MariaDB in its process.
 *
 * dipc-high: the same with PHP alone, and one MariaDB for all, behind proxies.
 */

#define _GNU_SOURCE
#define XPC_LEAVE_PLACEMENT

#include "servers.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../app.h"
#include "session.h"
#include "xpc/dipc.h"

#define FIRST_PORT 8000
/* session.c must come before glibc. */
#define PRELOAD "LD_PRELOAD=" LAMP_FOLDER "/libshop.so:libmariadbd.so.19"
#define QUOTED(word) #word
#define TEXT_OF(macro) QUOTED(macro)
#define MODULE(name, file) \
    "LoadModule " name "_module /usr/lib/apache2/modules/" file ".so\n"

#pragma clang diagnostic ignored "-Wc23-extensions"
static const unsigned char script[] = {
#embed "shop.php"
};
static const unsigned char library[] = {
#embed "libshop.so"
};
static const unsigned char database[] = {
#embed "database"
};

static int sockets, proxies;
static pid_t group;
static char port[16] = "PORT=";

static void
write_bytes(const char *name, const void *bytes, size_t size)
{
    FILE *const file = fopen(name, "w");
    if (!file || fwrite(bytes, size, 1, file) != 1 || fclose(file) ||
        chmod(name, 0755))
        xpc_fail("lamp: %s: %s", name, strerror(errno));
}

#define WRITE_TEXT(name, ...)                                               \
    do {                                                                    \
        char text[2048];                                                    \
        write_bytes(name, text, snprintf(text, sizeof(text), __VA_ARGS__)); \
    } while (0)

unsigned short
lamp_port(unsigned shop)
{
    return FIRST_PORT + shop;
}

static unsigned
core_of(unsigned shop)
{
    return shop % xpc_param("cores", 1);
}

void
lamp_move_to(unsigned shop)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(core_of(shop), &cores);
    if (sched_setaffinity(0, sizeof(cores), &cores))
        xpc_fail("lamp: core %u: %s", core_of(shop), strerror(errno));
}

static void
configure_php(unsigned clients)
{
    write_bytes("shop.php", script, sizeof(script));
    write_bytes("libshop.so", library, sizeof(library));
    WRITE_TEXT("shop.h", "#define FFI_SCOPE \"shop\"\n"
                         "#define FFI_LIB \"" LAMP_FOLDER "/libshop.so\"\n"
                         "int shop_query(const char *, size_t);\n"
                         "int shop_store_result(void);\n"
                         "char **shop_fetch_row(void);\n"
                         "unsigned long *shop_fetch_lengths(void);\n"
                         "void shop_free_result(void);\n");
    WRITE_TEXT("php.ini",
               "extension=ffi\nffi.enable=true\n"
               "ffi.preload=" LAMP_FOLDER "/shop.h\n"
               "zend_extension=opcache\nopcache.validate_timestamps=0\n"
               "opcache.file_update_protection=0\n"
               "opcache.memory_consumption=8\n"
               "opcache.interned_strings_buffer=1\n"
               "opcache.max_accelerated_files=200\n"
               "opcache.lockfile_path=" LAMP_FOLDER "\n"
               "max_execution_time=0\nexpose_php=0\n");
    char pools[4096] =
        "[global]\nerror_log=/proc/self/fd/2\nlog_level=warning\n";
    for (unsigned shop = 0; shop < clients; ++shop) {
        const size_t used = strlen(pools);
        snprintf(pools + used, sizeof(pools) - used,
                 "[%u]\nuser=root\nlisten=" LAMP_FOLDER "/%u.socket\n"
                 "listen.mode=0666\nclear_env=no\nenv[" LAMP_CORE "]=%u\n"
                 "pm=static\npm.max_children=1\ncatch_workers_output=yes\n",
                 shop, lamp_port(shop), core_of(shop));
    }
    write_bytes("fpm.conf", pools, strlen(pools));
}

/* clang-format off */
static const char apache_with_fastcgi[] =
    MODULE("mpm_worker", "mod_mpm_worker")
    MODULE("proxy", "mod_proxy")
    MODULE("proxy_fcgi", "mod_proxy_fcgi")
    "ServerLimit 1\nStartServers 1\nMinSpareThreads 1\n"
    "ThreadsPerChild 1\n"
    "SetHandler \"proxy:unix:" LAMP_FOLDER "/${PORT}.socket|fcgi://localhost\"\n"
    "<Proxy fcgi://localhost enablereuse=on>\n</Proxy>\n";
static const char apache_with_php[] =
    MODULE("mpm_prefork", "mod_mpm_prefork")
    MODULE("php", "libphp" TEXT_OF(PHP))
    "PHPIniDir " LAMP_FOLDER "\nSetHandler application/x-httpd-php\n";
static const char any_apache[] =
    MODULE("authz_core", "mod_authz_core")
    "MaxRequestWorkers 1\n"
    "ServerName xpc\nUser nobody\nGroup #65534\n"
    "DocumentRoot " LAMP_FOLDER "\nDefaultRuntimeDir " LAMP_FOLDER "\n"
    "ErrorLog /proc/self/fd/2\nLogLevel crit\n"
    "Listen 127.0.0.1:${PORT}\nPidFile " LAMP_FOLDER "/${PORT}.pid\n"
    "MaxKeepAliveRequests 0\nKeepAliveTimeout 3600\n";
/* clang-format on */

static void
start(char *const *words)
{
    const pid_t child = fork();
    if (child == 0) {
        setpgid(0, group);
        if (proxies)
            dipc_enable_next_exec();
        char *const way = sockets   ? LAMP_WAY "=socket"
                          : proxies ? LAMP_WAY "=dipc"
                                    : LAMP_WAY "=embedded";
        char *const first = sockets || proxies ? NULL : PRELOAD;
        execve(words[0], words, (char *[]){way, port, first, NULL});
        dprintf(STDERR_FILENO, "lamp: %s: %s\n", words[0], strerror(errno));
        _exit(1);
    }
    setpgid(child, group);
    group = group ? group : child;
}

#define START(...) start((char *[]){__VA_ARGS__, NULL})

void
lamp_start(void)
{
    const unsigned clients = xpc_param("app.clients", 1);
    sockets = xpc_param_is("mechanism", "unix");
    proxies = xpc_param_is("mechanism", "dipc-high");
    umask(0);
    if (mkdir(LAMP_FOLDER, 0777) || chdir(LAMP_FOLDER) || mkdir("data", 0777))
        xpc_fail("lamp: " LAMP_FOLDER ": %s", strerror(errno));
    configure_php(clients);
    WRITE_TEXT("apache.conf", "%s%s",
               sockets ? apache_with_fastcgi : apache_with_php, any_apache);
    if (sockets) {
        START("/usr/sbin/mariadbd", MARIADB_OPTIONS, "--user=root",
              ("--datadir=" LAMP_FOLDER "/data"),
              ("--socket=" MARIADB_SOCKET));
        START(("/usr/sbin/php-fpm" TEXT_OF(PHP)), "-FR", "-c", "php.ini", "-y",
              (LAMP_FOLDER "/fpm.conf"));
    } else if (proxies) {
        write_bytes("database", database, sizeof(database));
        START("./database");
    }
    for (unsigned shop = 0; shop < clients; ++shop) {
        lamp_move_to(shop);
        snprintf(port, sizeof(port), "PORT=%u", lamp_port(shop));
        START("/usr/sbin/apache2", "-d", LAMP_FOLDER, "-f", "apache.conf",
              "-X");
    }
}

int
lamp_ready(unsigned shop)
{
    if (waitpid(-1, NULL, WNOHANG) != 0)
        xpc_fail("lamp: a server has ended");
    char name[16];
    snprintf(name, sizeof(name), "%u.socket", lamp_port(shop));
    return !sockets || access(name, F_OK) == 0;
}

/* Their own ways of shutting down would take long to simulate. */
void
lamp_stop(void)
{
    kill(-group, SIGKILL);
}
