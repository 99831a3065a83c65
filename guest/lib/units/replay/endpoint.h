/* What the back ends over a recorded kernel share. */

#ifndef XPC_LIB_REPLAY_ENDPOINT_H
#define XPC_LIB_REPLAY_ENDPOINT_H

#include "core/copies.h"
#include "core/internal.h"

struct port
{
    struct ipc_port base;
    long endpoint;
};

struct message
{
    /* The endpoint, and the length that chooses the kernel's path. */
    long info;
    long label;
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
    register long number XPC_TRAP_REGISTER(NUMBER) = XPC_SYS_BASE + call;
    register long info XPC_TRAP_REGISTER(ARG0) = m->info;
    register long label XPC_TRAP_REGISTER(ARG1) = m->label;
    register long w0 XPC_TRAP_REGISTER(ARG2) = m->words[0];
    register long w1 XPC_TRAP_REGISTER(ARG3) = m->words[1];
    register long w2 XPC_TRAP_REGISTER(ARG4) = m->words[2];
    register long w3 XPC_TRAP_REGISTER(ARG5) = m->words[3];
    __asm__ volatile(XPC_TRAP_ASM
                     : "+r"(number), "+r"(info), "+r"(label), "+r"(w0),
                       "+r"(w1), "+r"(w2), "+r"(w3)
                     :
                     : XPC_TRAP_CLOBBERS);
    const long result = XPC_TRAP_ANSWER(number, info);
    *m = (struct message){info, label, {w0, w1, w2, w3}};
    ipc_checked(result, "call");
}

static inline long
info_for(long endpoint, size_t length)
{
    return endpoint | (long)length << XPC_ENDPOINT_BITS;
}

static inline struct message
in_memory(long info, long label, void *bytes, struct ipc_extent extent)
{
    return (struct message){info,
                            label,
                            {[XPC_WORD_ADDRESS] = (long)bytes,
                             [XPC_WORD_SENT] = (long)extent.sent,
                             [XPC_WORD_ROOM] = (long)extent.room,
                             [XPC_WORD_WHOLE] = extent.whole}};
}

static inline struct ipc_extent
extent_of(const struct message *m)
{
    return (struct ipc_extent){m->words[XPC_WORD_SENT],
                               m->words[XPC_WORD_ROOM],
                               (int)m->words[XPC_WORD_WHOLE]};
}

/* This thread's, by endpoint. */
extern _Thread_local struct buffer *endpoint_buffers;
char *endpoint_share(long endpoint, size_t room);

/* Memory that this thread shares with the server. */
static inline char *
shared_buffer(long endpoint, size_t room)
{
    return endpoint_buffers && room <= endpoint_buffers[endpoint].size
               ? endpoint_buffers[endpoint].base
               : endpoint_share(endpoint, room);
}

/* What each of a server's threads is given. */
struct receiver
{
    const struct ipc_server *server;
    long endpoint;
};

void endpoint_serve(const char *name, const struct ipc_server *server,
                    void *(*receive)(void *receiver));
/* It is the base of a struct port. */
struct ipc_port *endpoint_connect(const char *name, struct ipc_port functions);

#endif /* XPC_LIB_REPLAY_ENDPOINT_H */
