/*
 * How a handle gets to another process. In syscall emulation the kernel keeps
 * the names. Under Linux a name is a Unix socket, which hands out a file
 * descriptor.
 */

#define XPC_LEAVE_PLACEMENT
#include "xpc/dipc.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/descriptors.h"
#include "core/internal.h"
#include "units/codoms/helpers.h"

#define FIRST_PAUSE_MICROSECONDS 100
/* The pauses up to this one come to over a minute. */
#define LAST_PAUSE_MICROSECONDS 16000000

int
dipc_to_file(dipc_handle handle, int process)
{
    const long file = xpc_ask(XPC_SYS_HANDLE_TO_FILE, handle, process, 0);
    if (file < 0 || dipc_start_manager() == XPC_OK)
        return (int)file;
    close((int)file);
    return XPC_ENOSPACE;
}

dipc_handle
dipc_from_file(int file)
{
    return xpc_ask(XPC_SYS_HANDLE_FROM_FILE, file, 0, 0);
}

void
dipc_enable_next_exec(void)
{
    personality(personality(-1) | XPC_PERSONALITY_GLOBAL);
}

/* A path is itself. Any other name is abstract, and ends with its process. */
static int
open_socket(const char *name, struct sockaddr_un *address)
{
    if (strlen(name) > XPC_NAME_MAX)
        return XPC_EINVAL;
    *address = (struct sockaddr_un){AF_UNIX};
    if (*name == '/')
        snprintf(address->sun_path, sizeof(address->sun_path), "%s", name);
    else
        snprintf(address->sun_path + 1, sizeof(address->sun_path) - 1,
                 "dipc/%s", name);
    const int made = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return made < 0 ? XPC_ENOSPACE : made;
}

static int
error_of(int number)
{
    switch (number) {
    case EADDRINUSE: return XPC_EEXIST;
    case EACCES: return XPC_EPERM;
    case ENOENT:
    case ECONNREFUSED: return XPC_ENOENT;
    default: return XPC_EINVAL;
    }
}

static void *
hand_out(void *both)
{
    const int listener = (int)((long)both >> 32), file = (int)(long)both;
    for (;;) {
        const int asker = accept(listener, NULL, NULL);
        if (asker < 0 && errno != EMFILE && errno != ECONNABORTED)
            return NULL;
        xpc_send_file(asker, 0, file);
        close(asker);
    }
}

static int
listen_as(const char *name, int file)
{
    struct sockaddr_un address;
    const int listener = open_socket(name, &address);
    if (listener < 0)
        return listener;
    const int status =
        bind(listener, (const struct sockaddr *)&address, sizeof(address)) ||
                listen(listener, SOMAXCONN)
            ? error_of(errno)
            : dipc_start_helper(hand_out,
                                (void *)((long)listener << 32 | file));
    if (status != XPC_OK)
        close(listener);
    return status;
}

int
dipc_publish(const char *name, dipc_handle handle, int process)
{
    int status = dom_default() > 0 ? dipc_start_manager() : XPC_OK;
    if (status == XPC_OK)
        status =
            (int)xpc_ask(XPC_SYS_HANDLE_PUBLISH, (long)name, handle, process);
    if (status != XPC_ENODEV)
        return status;
    const int file = dipc_to_file(handle, process);
    status = file < 0 ? file : listen_as(name, file);
    if (status != XPC_OK && file >= 0)
        close(file);
    return status;
}

/* XPC_ENOENT also if its process has died meanwhile. */
static dipc_handle
ask_for(const char *name)
{
    struct sockaddr_un address;
    const int asker = open_socket(name, &address);
    if (asker < 0)
        return asker;
    dipc_handle handle = XPC_ENOENT;
    int file;
    long unused;
    if (connect(asker, (const struct sockaddr *)&address, sizeof(address))) {
        handle = error_of(errno);
    } else if (xpc_receive_file(asker, &unused, &file) > 0) {
        handle = file < 0 ? XPC_ENOSPACE : dipc_from_file(file);
        close(file);
    }
    close(asker);
    return handle;
}

dipc_handle
dipc_resolve(const char *name)
{
    dipc_handle handle = xpc_ask(XPC_SYS_HANDLE_RESOLVE, (long)name, 0, 0);
    if (handle != XPC_ENODEV || dipc_from_file(-1) == XPC_ENODEV)
        return handle;
    for (unsigned pause = FIRST_PAUSE_MICROSECONDS;
         (handle = ask_for(name)) == XPC_ENOENT &&
         pause < LAST_PAUSE_MICROSECONDS;
         pause += pause / 4)
        usleep(pause);
    return handle;
}

dipc_handle
dipc_import(const char *name, dipc_handle caller, size_t count,
            struct dipc_entry *wanted)
{
    dipc_handle handle = dipc_resolve(name);
    if (handle > 0)
        handle = entry_request(handle, count, wanted);
    return handle > 0 ? grant_create(caller, handle) : handle;
}
