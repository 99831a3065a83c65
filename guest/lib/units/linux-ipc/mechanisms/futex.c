/*
 * A futex in shared memory says whose turn it is, and the message lies in more
 * of it. Neither side spins.
 */

#include <sys/mman.h>
#include <unistd.h>

#include "core/copies.h"
#include "units/linux-ipc/channel.h"
#include "units/linux-ipc/shared.h"
#include "units/linux-ipc/turns.h"

struct control
{
    atomic_int turn;
    /* The carrier is new, and its descriptor waits in the socket. */
    int fresh;
    long word;
    struct ipc_extent extent;
};

struct end
{
    struct control *control;
    int socket;
    int cross_core;
    struct shared carrier;
};

static void
replace_carrier(struct end *end, size_t room)
{
    shared_release(&end->carrier);
    end->carrier = shared_create(ipc_carrier_bytes(room));
    channel_send(end->socket, (long)end->carrier.size, end->carrier.file);
    end->control->fresh = 1;
}

static inline __attribute__((always_inline)) long
exchange(struct ipc_port *port, long op, void *message,
         struct ipc_extent extent)
{
    struct end *const end = channel_end(port);
    struct control *const control = end->control;
    if (extent.room > end->carrier.size)
        replace_carrier(end, extent.room);
    ipc_copy_in(end->carrier.base, message, extent);
    control->extent = extent;
    control->word = op;
    turn_call(&control->turn, 0, end->cross_core);
    const long result = control->word;
    ipc_copy_out(message, end->carrier.base, extent, result);
    return result;
}

XPC_TRAMPOLINE static long
call(struct ipc_port *port, long op, void *message, size_t length)
{
    return exchange(port, op, message, ipc_whole(length));
}

XPC_TRAMPOLINE static long
request(struct ipc_port *port, long op, void *message, size_t sent,
        size_t room)
{
    return exchange(port, op, message, ipc_part(sent, room));
}

static struct shared
accept_area(int socket)
{
    int file;
    const size_t size = channel_receive(socket, &file);
    return shared_map(file, size, PROT_READ | PROT_WRITE);
}

XPC_TRAMPOLINE static void
answer(int socket, const struct ipc_server *server)
{
    struct control *const control = (struct control *)accept_area(socket).base;
    const int twice = ipc_copies_twice();
    for (struct shared carrier = {0};;) {
        turn_await(&control->turn, 0, SERVER);
        if (control->fresh) {
            control->fresh = 0;
            shared_release(&carrier);
            carrier = accept_area(socket);
        }
        const struct ipc_extent extent = control->extent;
        control->word =
            twice && extent.room
                ? ipc_handle_copy(server, control->word, carrier.base,
                                  extent.sent, extent.room, extent.whole)
                : server->service->handle(server->state, control->word,
                                          carrier.base, extent.room);
        turn_give(&control->turn, 0, CALLER);
    }
}

static void *
open_control(int socket, const char *name)
{
    const struct shared control = shared_create(sizeof(struct control));
    channel_send(socket, (long)control.size, control.file);
    close(control.file);
    struct end *const end = ipc_allocate(sizeof(*end));
    *end = (struct end){(struct control *)control.base, socket,
                        (int)xpc_param("linux.cross_core", 0)};
    return end;
}

static void
serve(const char *name, const struct ipc_server *server)
{
    channel_serve(name, server, answer);
}

static struct ipc_port *
connect(const char *name, const struct ipc_server *local)
{
    return channel_connect(name, (struct ipc_port){call, request},
                           open_control);
}

IPC_MECHANISM(futex, "futex", serve, connect, ipc_private_buffer);
XPC_TIMED(call, request);
