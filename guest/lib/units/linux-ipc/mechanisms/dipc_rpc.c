/*
 * The dIPC paper's User RPC: what RPC promises, with Linux only to put threads
 * to sleep. The caller comes into the server by a proxy, copies its message
 * there, and waits while a thread of the server's works on the copy.
 */

#define XPC_LEAVE_PLACEMENT
#include "xpc/dipc.h"

#include "units/linux-ipc/channel.h"
#include "units/linux-ipc/turns.h"

#define MESSAGE 0 /* its capability register */
#define DESKS 1024

/* Where a caller meets its server's thread. */
struct desk
{
    atomic_int turn;
    atomic_flag taken;
    long word;
    size_t room;
    struct room copy;
};

/* An unwound call returns zeros. */
struct reply
{
    long value, answered;
};

typedef struct reply entry_function(long op, void *message, size_t sent,
                                    size_t room, long whole, size_t desk);

struct end
{
    entry_function *proxy;
    size_t desk;
};

static const struct dipc_signature signature = {
    .inputs = 6, .outputs = 2, .capabilities = 1};
static struct desk *_Atomic desks[DESKS];
static dipc_handle entries;
static int cross_core;

XPC_TRAMPOLINE static struct reply
dispatch(long op, void *message, size_t sent, size_t room, long whole,
         size_t number)
{
    struct desk *const desk = number < DESKS ? desks[number] : NULL;
    if (!desk || sent > room || atomic_flag_test_and_set(&desk->taken))
        return (struct reply){0};
    char *const copy = room_for(&desk->copy, room, 0);
    if (sent)
        ipc_copy(copy, message, sent);
    desk->word = op;
    desk->room = room;
    turn_call(&desk->turn, FUTEX_PRIVATE_FLAG, cross_core);
    const long result = desk->word;
    const size_t back = whole ? room : ipc_reply_bytes(result, room);
    if (back)
        ipc_copy(message, copy, back);
    atomic_flag_clear_explicit(&desk->taken, memory_order_release);
    return (struct reply){result, 1};
}

XPC_TRAMPOLINE static void
answer(int socket, const struct ipc_server *server)
{
    static atomic_size_t opened;
    const size_t number = opened++;
    if (number >= DESKS)
        xpc_fail("dipc-rpc: a server takes at most %d callers", DESKS);
    struct desk *const desk = desks[number] = ipc_allocate(sizeof(*desk));
    const int file =
        (int)ipc_checked(dipc_to_file(entries, DIPC_ANYONE), "offer");
    channel_send(socket, (long)number, file);
    close(file);
    for (;;) {
        turn_await(&desk->turn, FUTEX_PRIVATE_FLAG, SERVER);
        desk->word = server->service->handle(server->state, desk->word,
                                             desk->copy.base, desk->room);
        turn_give(&desk->turn, FUTEX_PRIVATE_FLAG, CALLER);
    }
}

static inline __attribute__((always_inline)) long
exchange(struct ipc_port *port, long op, void *message, size_t sent,
         size_t room, long whole)
{
    const struct end *const end = channel_end(port);
    if (room)
        codoms_make(MESSAGE, CODOMS_WRITE, message, room);
    else
        codoms_clear(1 << MESSAGE);
    const struct reply reply =
        end->proxy(op, message, sent, room, whole, end->desk);
    if (!reply.answered)
        ipc_call_failed(dipc_error() ?: XPC_EINVAL);
    return reply.value;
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

static void *
open_desk(int socket, const char *name)
{
    int file;
    const size_t desk = channel_receive(socket, &file);
    struct dipc_entry entry = {NULL, signature, DIPC_HIGH};
    const dipc_handle offered = ipc_checked(dipc_from_file(file), "import");
    close(file);
    const dipc_handle proxies =
        ipc_checked(entry_request(offered, 1, &entry), "import");
    ipc_checked(grant_create(dom_default(), proxies), "import");
    struct end *const end = ipc_allocate(sizeof(*end));
    *end = (struct end){(entry_function *)entry.address, desk};
    return end;
}

static void
serve(const char *name, const struct ipc_server *server)
{
    const struct dipc_entry entry = {(dipc_function *)dispatch, signature,
                                     DIPC_HIGH};
    entries =
        ipc_checked(entry_register(dom_default(), 1, &entry), "register");
    cross_core = (int)xpc_param("linux.cross_core", 0);
    channel_serve(name, server, answer);
}

static struct ipc_port *
connect(const char *name, const struct ipc_server *local)
{
    return channel_connect(name, (struct ipc_port){call, request}, open_desk);
}

IPC_MECHANISM(dipc_rpc, "dipc-rpc", serve, connect, ipc_private_buffer);
XPC_TIMED(call, request);
