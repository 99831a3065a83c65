/* What Debian's libtirpc expects of glibc and of Kerberos, and musl lacks. */

#define _GNU_SOURCE

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <rpc/rpc.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */

#define FORWARD(last, call)     \
    va_list arguments;          \
    va_start(arguments, last);  \
    const int printed = (call); \
    va_end(arguments);          \
    return printed

int
__fprintf_chk(FILE *file, int level, const char *format, ...)
{
    FORWARD(format, vfprintf(file, format, arguments));
}

int
__printf_chk(int level, const char *format, ...)
{
    FORWARD(format, vprintf(format, arguments));
}

int
__snprintf_chk(char *to, size_t size, int level, size_t room,
               const char *format, ...)
{
    FORWARD(format, vsnprintf(to, size, format, arguments));
}

int
__asprintf_chk(char **to, int level, const char *format, ...)
{
    FORWARD(format, vasprintf(to, format, arguments));
}

int
__syslog_chk(int priority, int level, const char *format, ...)
{
    FORWARD(format, vfprintf(stderr, format, arguments));
}

int
__vfprintf_chk(FILE *file, int level, const char *format, va_list arguments)
{
    return vfprintf(file, format, arguments);
}

void
__vsyslog_chk(int priority, int level, const char *format, va_list arguments)
{
    vfprintf(stderr, format, arguments);
}

long
__fdelt_chk(long file)
{
    return file / (8 * (long)sizeof(long));
}

enum auth_stat
_svcauth_gss(struct svc_req *request, struct rpc_msg *message, bool_t *done)
{
    return AUTH_REJECTEDCRED;
}

bool_t
is_authgss_client(CLIENT *client)
{
    return FALSE;
}

/* NOLINTEND(bugprone-reserved-identifier) */

/* Debian 13's calls these, which differ only in reading binary numbers. */
long signed_number(const char *text, char **end, int base) //
    __asm__("__isoc23_strtol");
unsigned long unsigned_number(const char *text, char **end, int base) //
    __asm__("__isoc23_strtoul");

long
signed_number(const char *text, char **end, int base)
{
    return strtol(text, end, base);
}

unsigned long
unsigned_number(const char *text, char **end, int base)
{
    return strtoul(text, end, base);
}
