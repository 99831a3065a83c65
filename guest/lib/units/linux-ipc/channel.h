/*
 * What the back ends over Linux's own IPC share. A channel joins one calling
 * thread to a server's thread of its own. It starts as a Unix socket, over
 * which the back end sets up whatever carries the calls.
 */

#ifndef XPC_LIB_LINUX_CHANNEL_H
#define XPC_LIB_LINUX_CHANNEL_H

#include "core/mechanism.h"

/* Returns the caller's end. */
typedef void *channel_opener(int socket, const char *name);

/* Answers calls until the caller has gone. */
typedef void channel_answerer(int socket, const struct ipc_server *server);

struct channel_port
{
    struct ipc_port base;
    channel_opener *open;
    size_t number;
    char name[XPC_NAME_MAX + 1];
};

/* This thread's ends, by the number of their port. */
extern __thread struct channel_ends
{
    void **ends;
    size_t count;
} channel_ends;

__attribute__((noreturn)) void channel_serve(const char *name,
                                             const struct ipc_server *server,
                                             channel_answerer *answer);

struct ipc_port *channel_connect(const char *name, struct ipc_port calls,
                                 channel_opener *open);

void *channel_open(const struct channel_port *port);

/* A service's port is used by all of its threads, and each has its own end. */
static inline void *
channel_end(struct ipc_port *base)
{
    const struct channel_port *const port = (struct channel_port *)base;
    return port->number < channel_ends.count && channel_ends.ends[port->number]
               ? channel_ends.ends[port->number]
               : channel_open(port);
}

/* A number, and a descriptor unless `file` is negative or NULL. */
void channel_send(int socket, long number, int file);
long channel_receive(int socket, int *file);

/* Ends the program with errno's text. */
__attribute__((noreturn, cold)) void channel_fail(const char *doing);

static inline long
channel_checked(long result, const char *doing)
{
    if (result < 0)
        channel_fail(doing);
    return result;
}

/* Memory that only grows. Growing keeps the first `kept` bytes. */
struct room
{
    char *base;
    size_t size;
};

void room_grow(struct room *room, size_t size, size_t kept);

static inline char *
room_for(struct room *room, size_t size, size_t kept)
{
    if (size > room->size)
        room_grow(room, size, kept);
    return room->base;
}

#endif /* XPC_LIB_LINUX_CHANNEL_H */
