/* What libbinder expects of the rest of Android: its log, properties and
 * ashmem.
 */

#include <linux/android/binder.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <android/log.h>

#include "xpc/binder.h"

int
__android_log_print(int priority, const char *tag, const char *format, ...)
{
    if (priority < ANDROID_LOG_ERROR)
        return 0;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", tag);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    return fputc('\n', stderr);
}

void
__android_log_assert(const char *condition, const char *tag,
                     const char *format, ...)
{
    xpc_fail("%s: %s", tag, format ? format : condition);
}

int
// NOLINTNEXTLINE(bugprone-reserved-identifier)
__android_log_error_write(int tag, const char *subtag, int32_t user,
                          const char *data, uint32_t length)
{
    return 0;
}

int
property_get(const char *key, char *value, const char *usual)
{
    return sprintf(value, "%s", usual);
}

/* Shared memory is a memfd or a relay segment. */
int
ashmem_valid(int file)
{
    return 0;
}

int
ashmem_get_size_region(int file)
{
    return -1;
}

/*
 * The service manager's ioctl. With no SELinux, the driver would fail each
 * call to one that has asked for its callers' contexts. Refused, it does not
 * ask.
 */
int
binder_ask_driver(int file, int request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *const argument = va_arg(arguments, void *);
    va_end(arguments);
    return request == (int)BINDER_SET_CONTEXT_MGR_EXT
               ? -1
               : ioctl(file, request, argument);
}

/* ProcessState's mmap. Android asks for 1 MiB, and the driver can give four.
 */
void *
binder_map_driver(void *hint, size_t size, int protection, int flags, int file,
                  off_t offset)
{
    return mmap(hint, PARCEL_MAX_BYTES + 4096, protection, flags, file,
                offset);
}
