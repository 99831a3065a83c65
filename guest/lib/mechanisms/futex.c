/*
 * A futex in shared memory says whose turn it is. The server maps the calling
 * thread's buffer, so a message there is not copied, and the caller could
 * change it during the call. Neither side spins.
 */

#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "linux/channel.h"
#include "linux/shared.h"

enum turn
{
    CALLER,
    SERVER
};

/* Where a message lies: in the thread's buffer, or in the channel's copy. */
enum area
{
    BUFFER,
    COPY,
    AREAS
};

struct control
{
    atomic_int turn;
    enum area area;
    /* The area is new, and its descriptor waits in the socket. */
    int fresh;
    long word;
    size_t offset, length;
};

struct end
{
    struct control *control;
    int socket;
    /* Which of the thread's buffers the server has. */
    unsigned long buffer_number;
    struct shared copy;
};

static _Thread_local struct shared current;
static _Thread_local unsigned long buffer_number;

static inline __attribute__((always_inline)) void
give_turn(struct control *control, enum turn to)
{
    atomic_store_explicit(&control->turn, to, memory_order_release);
    syscall(SYS_futex, &control->turn, FUTEX_WAKE, 1);
}

static inline __attribute__((always_inline)) void
await_turn(struct control *control, enum turn own)
{
    while (atomic_load_explicit(&control->turn, memory_order_acquire) !=
           (int)own)
        syscall(SYS_futex, &control->turn, FUTEX_WAIT, !own, NULL);
}

static void
offer(const struct end *end, const struct shared *area)
{
    channel_send(end->socket, (long)area->size, area->file);
    end->control->fresh = 1;
}

static inline __attribute__((always_inline)) long
exchange(struct ipc_port *port, long op, char *message, size_t sent,
         size_t room, int whole_reply)
{
    struct end *const end = channel_end(port);
    struct control *const control = end->control;
    const size_t offset = (uintptr_t)message - (uintptr_t)current.base;
    const int inside = offset < current.size && room <= current.size - offset;
    if (inside && end->buffer_number != buffer_number) {
        end->buffer_number = buffer_number;
        offer(end, &current);
    } else if (!inside && room > end->copy.size) {
        shared_release(&end->copy);
        end->copy = shared_create(room);
        offer(end, &end->copy);
    }
    if (!inside && sent)
        ipc_copy(end->copy.base, message, sent);
    control->area = inside ? BUFFER : COPY;
    control->offset = inside ? offset : 0;
    control->length = room;
    control->word = op;
    give_turn(control, SERVER);
    await_turn(control, CALLER);
    const long result = control->word;
    if (!inside && room) {
        ipc_copy(message, end->copy.base,
                 whole_reply ? room : ipc_reply_bytes(result, room));
    }
    return result;
}

XPC_TRAMPOLINE static long
call(struct ipc_port *port, long op, void *message, size_t length)
{
    return exchange(port, op, message, length, length, 1);
}

XPC_TRAMPOLINE static long
request(struct ipc_port *port, long op, void *message, size_t sent,
        size_t room)
{
    return exchange(port, op, message, sent, room, 0);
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
    for (struct shared areas[AREAS] = {0};;) {
        await_turn(control, SERVER);
        struct shared *const area = &areas[control->area == COPY];
        if (control->fresh) {
            control->fresh = 0;
            shared_release(area);
            *area = accept_area(socket);
        }
        control->word = server->service->handle(server->state, control->word,
                                                area->base + control->offset,
                                                control->length);
        give_turn(control, CALLER);
    }
}

static void *
open_control(int socket)
{
    const struct shared control = shared_create(sizeof(struct control));
    channel_send(socket, (long)control.size, control.file);
    close(control.file);
    struct end *const end = ipc_allocate(sizeof(*end));
    *end = (struct end){(struct control *)control.base, socket};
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

static void *
buffer(size_t size)
{
    shared_release(&current);
    current = shared_create(size);
    ++buffer_number;
    return current.base;
}

IPC_MECHANISM(futex, "futex", serve, connect, buffer);
