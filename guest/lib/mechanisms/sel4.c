/*
 * seL4's Call and ReplyRecv. Each traps, and pays for the kernel's recorded
 * path. A short message travels in registers, and a long one through memory
 * that the calling thread shares with the server.
 */

#include <pthread.h>
#include <stdlib.h>

#include "internal.h"
#include "mechanism.h"

#define MAX_ENDPOINTS 1024
#define FIRST_SHARED_BYTES 4096

struct port
{
    struct ipc_port base;
    long endpoint;
};

struct message
{
    long info, label;
    /* A short message; or a long one's address, and a request's `sent` + 1. */
    long words[XPC_REGISTER_BYTES / sizeof(long)];
};

struct buffer
{
    char *base;
    size_t size;
};

/* Send, and wait for the next message. */
static inline __attribute__((always_inline)) void
exchange(long call, struct message *m)
{
#if defined(__aarch64__)
#define REGISTER(arm, x86) __asm__(arm)
#define TRAP "svc #0"
#define CLOBBERS "memory"
#else
#define REGISTER(arm, x86) __asm__(x86)
#define TRAP "syscall"
#define CLOBBERS "memory", "rcx", "r11"
#endif
    register long number REGISTER("x8", "rax") = XPC_SYS_BASE + call;
    register long info REGISTER("x0", "rdi") = m->info;
    register long label REGISTER("x1", "rsi") = m->label;
    register long w0 REGISTER("x2", "rdx") = m->words[0];
    register long w1 REGISTER("x3", "r10") = m->words[1];
    register long w2 REGISTER("x4", "r8") = m->words[2];
    register long w3 REGISTER("x5", "r9") = m->words[3];
    __asm__ volatile(TRAP
                     : "+r"(number), "+r"(info), "+r"(label), "+r"(w0),
                       "+r"(w1), "+r"(w2), "+r"(w3)
                     :
                     : CLOBBERS);
#if defined(__aarch64__)
    const long result = info;
#else
    const long result = number;
#endif
    *m = (struct message){info, label, {w0, w1, w2, w3}};
    ipc_checked(result, "call");
}

static char *
shared_buffer(long endpoint, size_t length)
{
    static _Thread_local struct buffer *buffers;
    if (!buffers)
        buffers = calloc(MAX_ENDPOINTS, sizeof(*buffers));
    if (!buffers)
        xpc_fail("no memory");
    struct buffer *const buffer = &buffers[endpoint];
    if (buffer->size < length) {
        for (buffer->size = FIRST_SHARED_BYTES; buffer->size < length;)
            buffer->size *= 2;
        buffer->base = (char *)ipc_checked(
            xpc_kernel(XPC_SYS_SHARE, endpoint, (long)buffer->size, 0, 0, 0),
            "share memory");
    }
    return buffer->base;
}

XPC_TRAMPOLINE static long
call(struct ipc_port *base, long op, void *message, size_t length)
{
    const long endpoint = ((struct port *)base)->endpoint;
    struct message m = {endpoint | (long)length << XPC_ENDPOINT_BITS, op};
    char *carrier = (char *)m.words;
    if (length > XPC_REGISTER_BYTES)
        m.words[0] = (long)(carrier = shared_buffer(endpoint, length));
    if (length)
        ipc_copy(carrier, message, length);
    exchange(XPC_SYS_CALL, &m);
    if (length)
        ipc_copy(message, carrier, length);
    return m.label;
}

XPC_TRAMPOLINE static long
request(struct ipc_port *base, long op, void *message, size_t sent,
        size_t room)
{
    const long endpoint = ((struct port *)base)->endpoint;
    struct message m = {endpoint | (long)room << XPC_ENDPOINT_BITS, op};
    char *carrier = (char *)m.words;
    if (room > XPC_REGISTER_BYTES) {
        m.words[0] = (long)(carrier = shared_buffer(endpoint, room));
        m.words[1] = (long)sent + 1;
    }
    if (sent)
        ipc_copy(carrier, message, sent);
    exchange(XPC_SYS_CALL, &m);
    if (m.label > 0)
        ipc_copy(message, carrier, ipc_reply_bytes(m.label, room));
    return m.label;
}

static const struct ipc_server *served;
static long served_endpoint;

XPC_TRAMPOLINE static void *
receive(void *unused)
{
    const struct ipc_server server = *served;
    const int copies_again = xpc_param("sel4.copies", 1) == 2;
    struct buffer own = {0};
    for (struct message m = {served_endpoint};;) {
        exchange(XPC_SYS_REPLY_RECV, &m);
        const size_t length = (size_t)m.info >> XPC_ENDPOINT_BITS;
        const int shared = length > XPC_REGISTER_BYTES;
        char *const carrier = shared ? (char *)m.words[0] : (char *)m.words;
        char *message = carrier;
        if (shared && copies_again) {
            if (own.size < length) {
                free(own.base);
                own = (struct buffer){ipc_allocate(length), length};
            }
            ipc_copy(message = own.base, carrier,
                     m.words[1] ? (size_t)m.words[1] - 1 : length);
        }
        m.label =
            server.service->handle(server.state, m.label, message, length);
        if (message != carrier)
            ipc_copy(carrier, message,
                     m.words[1] ? ipc_reply_bytes(m.label, length) : length);
    }
}

/* A thread for each core, so that no caller waits for another. */
static void
serve(const char *name, const struct ipc_server *server)
{
    const long threads = (long)xpc_param("cores", 1);
    served = server;
    served_endpoint = ipc_checked(
        xpc_kernel(XPC_SYS_ENDPOINT, (long)name, threads, 0, 0, 0), "serve");
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, XPC_STACK_BYTES);
    for (long i = 1; i < threads; ++i) {
        if (pthread_create(&thread, &attributes, receive, NULL))
            xpc_fail("ipc: cannot start a server thread");
    }
    receive(NULL);
}

static struct ipc_port *
connect(const char *name, const struct ipc_server *local)
{
    const long endpoint = ipc_checked(
        xpc_kernel(XPC_SYS_ENDPOINT, (long)name, 0, 0, 0, 0), "connect");
    if (endpoint >= MAX_ENDPOINTS)
        xpc_fail("ipc: over %d servers", MAX_ENDPOINTS);
    struct port *const port = ipc_allocate(sizeof(*port));
    *port = (struct port){{call, request}, endpoint};
    return &port->base;
}

IPC_MECHANISM(sel4, "sel4", serve, connect, ipc_private_buffer);
