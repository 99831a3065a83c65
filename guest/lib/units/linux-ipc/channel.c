#include "units/linux-ipc/channel.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/descriptors.h"
#include "core/placement.h"

#define FIRST_PAUSE_MICROSECONDS 200
#define PATIENCE_SECONDS 8

_Thread_local struct channel_ends channel_ends;

static const struct ipc_server *served;
static channel_answerer *answerer;

void
channel_fail(const char *doing)
{
    xpc_fail("ipc: %s: %s", doing, strerror(errno));
}

void
room_grow(struct room *room, size_t size, size_t kept)
{
    char *const larger = ipc_allocate(size);
    if (kept)
        memcpy(larger, room->base, kept);
    ipc_release(room->base);
    *room = (struct room){larger, size};
}

void
channel_send(int socket, long number, int file)
{
    channel_checked(xpc_send_file(socket, number, file), "set up a channel");
}

long
channel_receive(int socket, int *file)
{
    long number;
    int came;
    if (channel_checked(xpc_receive_file(socket, &number, &came),
                        "set up a channel") != sizeof(number))
        xpc_fail("ipc: the other end of a channel has gone");
    if (file && came < 0)
        xpc_fail("ipc: no descriptor came; are too many files open?");
    if (file)
        *file = came;
    return number;
}

/* An abstract address, which ends with its server. Each group has its own. */
static struct sockaddr_un
address_of(const char *name)
{
    struct sockaddr_un address = {AF_UNIX};
    snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, "xpc/%d/%s",
             getpgrp(), name);
    return address;
}

static int
new_socket(void)
{
    return (int)channel_checked(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0),
                                "make a socket");
}

static void *
answer_one_caller(void *argument)
{
    const int socket = (int)(long)argument;
    placement_follow(channel_receive(socket, NULL));
    channel_send(socket, 0, -1);
    answerer(socket, served);
    close(socket);
    return NULL;
}

void
channel_serve(const char *name, const struct ipc_server *server,
              channel_answerer *answer)
{
    served = server;
    answerer = answer;
    const struct sockaddr_un address = address_of(name);
    const int listener = new_socket();
    channel_checked(
        bind(listener, (const struct sockaddr *)&address, sizeof(address)),
        "name a server");
    channel_checked(listen(listener, SOMAXCONN), "listen");

    /* As much as a handler has under XPC. */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, XPC_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    for (pthread_t thread;;) {
        const long socket =
            channel_checked(accept(listener, NULL, NULL), "accept a caller");
        if (pthread_create(&thread, &attributes, answer_one_caller,
                           (void *)socket))
            xpc_fail("ipc: cannot start a server thread");
    }
}

static int
await_server(const char *name)
{
    const struct sockaddr_un address = address_of(name);
    const int socket = new_socket();
    for (unsigned pause = FIRST_PAUSE_MICROSECONDS;
         connect(socket, (const struct sockaddr *)&address, sizeof(address));
         pause *= 2) {
        if (errno != ECONNREFUSED)
            channel_fail("connect");
        if (pause > PATIENCE_SECONDS * 1000000)
            xpc_fail("ipc: the server %s did not start", name);
        usleep(pause);
    }
    return socket;
}

void *
channel_open(const struct channel_port *port)
{
    struct channel_ends *const own = &channel_ends;
    if (port->number >= own->count) {
        const size_t count = 2 * port->number + 1;
        struct room table = {(char *)own->ends};
        room_grow(&table, count * sizeof(void *), own->count * sizeof(void *));
        *own = (struct channel_ends){(void **)table.base, count};
    }
    const int socket = await_server(port->name);
    channel_send(socket, placement_core(), -1);
    channel_receive(socket, NULL);
    return own->ends[port->number] = port->open(socket, port->name);
}

struct ipc_port *
channel_connect(const char *name, struct ipc_port calls, channel_opener *open)
{
    static _Atomic size_t ports;
    struct channel_port *const port = ipc_allocate(sizeof(*port));
    *port = (struct channel_port){calls, open, ports++};
    snprintf(port->name, sizeof(port->name), "%s", name);
    if (!ipc_serving)
        channel_open(port);
    return &port->base;
}
