/*
 * ../mechanisms/sel4.c on the real kernel. A message goes the same ways, but
 * here the IPC buffers are seL4's own, and the label holds both the operation
 * and the length.
 */

#include "../../../../sel4/job.h"
#include "../../../../sel4/kernel.h"
#include "units/replay/endpoint.h"

#define BUFFER (((struct sel4_buffer *)XPC_SEL4_IPC_BUFFER)->words)
#define LENGTH_BITS 7
#define IN_SHARED (XPC_IPC_BUFFER_BYTES + 1)

static inline word
info_of(long label, size_t length, size_t words)
{
    return SEL4_INFO((word)label << LENGTH_BITS | length, 0, words);
}

static inline long
label_of(word info)
{
    return SEL4_LABEL(info) >> LENGTH_BITS;
}

static inline size_t
words_of(size_t length)
{
    return (length + sizeof(word) - 1) / sizeof(word);
}

#define MOVE_REGISTERS(to, from)                                        \
    _Pragma("unroll") for (int i = 0; i < SEL4_REGISTERS; ++i)(to)[i] = \
        (from)[i]

XPC_TRAMPOLINE static long
send_shared(word endpoint, long op, void *message, size_t length)
{
    static char *carrier;
    static size_t room;
    if (room < length) {
        room = ipc_carrier_bytes(length);
        carrier = (char *)xpc_ask(XPC_SYS_SHARE, 0, (long)room, 0);
    }
    ipc_copy(carrier, message, length);
    struct sel4_message m = {endpoint,
                             info_of(op, IN_SHARED, SEL4_REGISTERS),
                             {(word)carrier, length}};
    sel4_exchange(SEL4_CALL, &m);
    ipc_copy(message, carrier, length);
    return label_of(m.info);
}

XPC_TRAMPOLINE static long
send_buffered(word endpoint, long op, void *message, size_t length)
{
    ipc_copy((char *)BUFFER, message, length);
    struct sel4_message m = {endpoint, info_of(op, length, words_of(length))};
    MOVE_REGISTERS(m.words, BUFFER);
    sel4_exchange(SEL4_CALL, &m);
    MOVE_REGISTERS(BUFFER, m.words);
    ipc_copy(message, (char *)BUFFER, length);
    return label_of(m.info);
}

XPC_TRAMPOLINE static long
call(struct ipc_port *port, long op, void *message, size_t length)
{
    const word endpoint = ((struct port *)port)->endpoint;
    if (length == 0) {
        struct sel4_message m = {endpoint, info_of(op, 0, 0)};
        sel4_exchange(SEL4_CALL, &m);
        return label_of(m.info);
    }
    if (length > XPC_IPC_BUFFER_BYTES)
        return send_shared(endpoint, op, message, length);
    if (length > XPC_REGISTER_BYTES)
        return send_buffered(endpoint, op, message, length);
    struct sel4_message m = {endpoint, info_of(op, length, words_of(length))};
    ipc_copy((char *)m.words, message, length);
    sel4_exchange(SEL4_CALL, &m);
    ipc_copy(message, (char *)m.words, length);
    return label_of(m.info);
}

XPC_TRAMPOLINE static void
serve(const char *name, const struct ipc_server *server)
{
    const word endpoint = xpc_ask(XPC_SYS_ENDPOINT, 0, 0, 0);
    long (*const handle)(void *, long, void *, size_t) =
        server->service->handle;
    void *const state = server->state;
    const int twice = ipc_copies_twice() || xpc_param("sel4.copies", 1) == 2;
    struct sel4_message m = {endpoint};
    for (sel4_exchange(SEL4_RECV, &m);; sel4_exchange(SEL4_REPLY_RECV, &m)) {
        const size_t length = SEL4_LABEL(m.info) & ((1 << LENGTH_BITS) - 1);
        const long op = label_of(m.info);
        m.cap = endpoint;
        if (length <= XPC_REGISTER_BYTES) {
            m.info = info_of(handle(state, op, m.words, length), 0,
                             words_of(length));
        } else if (length == IN_SHARED) {
            void *const carrier = (void *)m.words[0];
            const size_t bytes = m.words[1];
            m.info = info_of(
                twice ? ipc_handle_copy(server, op, carrier, bytes, bytes, 1)
                      : handle(state, op, carrier, bytes),
                0, SEL4_REGISTERS);
        } else {
            MOVE_REGISTERS(BUFFER, m.words);
            m.info = info_of(handle(state, op, BUFFER, length), 0,
                             words_of(length));
            MOVE_REGISTERS(m.words, BUFFER);
        }
    }
}

static struct ipc_port *
connect(const char *name, const struct ipc_server *local)
{
    struct port *const port = ipc_allocate(sizeof(*port));
    *port = (struct port){{call}, xpc_ask(XPC_SYS_ENDPOINT, 0, 0, 0)};
    return &port->base;
}

IPC_MECHANISM(sel4_live, "sel4-live", serve, connect, ipc_private_buffer);
