/* A Unix stream socket. The kernel copies the message in, and out again. */

#include "units/linux-ipc/stream.h"

static void *
open_socket(int socket, const char *name)
{
    struct stream *const stream = ipc_allocate(sizeof(*stream));
    *stream = (struct stream){socket, socket};
    return stream;
}

static void
answer(int socket, const struct ipc_server *server)
{
    stream_answer((struct stream){socket, socket}, server);
}

static void
serve(const char *name, const struct ipc_server *server)
{
    channel_serve(name, server, answer);
}

static struct ipc_port *
connect(const char *name, const struct ipc_server *local)
{
    return stream_connect(name, open_socket);
}

IPC_MECHANISM(unix, "unix", serve, connect, ipc_private_buffer);
