/* A pipe each way. The kernel copies the message in, and out again. */

#define _GNU_SOURCE

#include <fcntl.h>
#include <unistd.h>

#include "units/linux-ipc/stream.h"

/* Gives one end of a new pipe to the server, and returns the other. */
static int
share_pipe(int socket, int kept)
{
    int ends[2];
    channel_checked(pipe2(ends, O_CLOEXEC), "make a pipe");
    channel_send(socket, 0, ends[!kept]);
    close(ends[!kept]);
    return ends[kept];
}

static void *
open_pipes(int socket, const char *name)
{
    struct stream *const stream = ipc_allocate(sizeof(*stream));
    stream->out = share_pipe(socket, 1);
    stream->in = share_pipe(socket, 0);
    close(socket);
    return stream;
}

static void
answer(int socket, const struct ipc_server *server)
{
    struct stream stream;
    channel_receive(socket, &stream.in);
    channel_receive(socket, &stream.out);
    stream_answer(stream, server);
    close(stream.in);
    close(stream.out);
}

static void
serve(const char *name, const struct ipc_server *server)
{
    channel_serve(name, server, answer);
}

static struct ipc_port *
connect(const char *name, const struct ipc_server *local)
{
    return stream_connect(name, open_pipes);
}

IPC_MECHANISM(pipe, "pipe", serve, connect, ipc_private_buffer);
