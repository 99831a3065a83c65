/*
 * The frame of a conformance case. Every process of a case runs the same
 * ELF: the first calls client(), and each other server(n), from 1. A case
 * passes if the client returns. Lines such as these may head its file:
 *
 *   // servers: 2           1 if absent
 *   // cores: many          run it on several cores
 *   // hardware: optimised  only with the engine cache and its fellows
 *   // counters: xcalls=3   what its one region must count
 *   // isa: x86 riscv       only there
 *   // mode: se             only in syscall emulation; fs, only under Linux
 */

#ifndef XPC_TESTS_CASE_H
#define XPC_TESTS_CASE_H

#define _GNU_SOURCE

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <xpc/measure.h>
#include <xpc/xpc.h>

#define PAGE 4096L

#define CHECK_EQ(got, wanted)                                                \
    do {                                                                     \
        const long got_ = (long)(got), wanted_ = (long)(wanted);             \
        if (got_ != wanted_)                                                 \
            xpc_fail("%s:%d: %s is %#lx, not %#lx", __FILE_NAME__, __LINE__, \
                     #got, got_, wanted_);                                   \
    } while (0)
#define CHECK(condition) CHECK_EQ(!!(condition), 1)

#include "probes.h"

typedef long handler(long a0, long a1, long a2, void *state);
#define HANDLER(name) static long name(long a0, long a1, long a2, void *state)

static inline int
this_process(void)
{
    return xpc_process_of(xpc_self());
}

/* The kernel call XPC_SYS_..., with arguments that libxpc would not give. */
static inline long
kernel_call(unsigned number, long a0, long a1)
{
    return xpc_isa_kernel_call(number, a0, a1, 0, 0, 0);
}

/* An entry with a context for any depth of calls. */
static inline int
entry(handler *function)
{
    const int id = xpc_register(
        &(struct xpc_entry){.function = function, .contexts = 16});
    CHECK(id > 0);
    return id;
}

static inline int
serve(const char *name, handler *function)
{
    const int id = entry(function);
    CHECK_EQ(xpc_publish(name, id), XPC_OK);
    return id;
}

static inline int
acquire(const char *name)
{
    const int id = xpc_acquire(name);
    CHECK(id > 0);
    return id;
}

static inline long
call(int id, long a0)
{
    const struct xpc_reply reply = xpc_invoke(id, a0, 0, 0);
    CHECK_EQ(reply.status, XPC_OK);
    return reply.value;
}

static inline long
status_of(int id, long a0)
{
    return xpc_invoke(id, a0, 0, 0).status;
}

static inline char *
segment(size_t size, int slot)
{
    char *const base = xpc_alloc_relay_slot(size, slot);
    CHECK(base);
    return base;
}

static inline char *
map_page_at(uintptr_t address)
{
    char *const page =
        mmap((void *)address, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    CHECK_EQ(page, address);
    return page;
}

/* Only under Linux. */
static inline void
pin(pthread_t thread, unsigned core)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(core, &cores);
    pthread_setaffinity_np(thread, sizeof(cores), &cores);
}

struct start
{
    void *(*body)(void *);
    unsigned core;
};

static inline void *
start_pinned(void *data)
{
    const struct start *const start = data;
    pin(pthread_self(), start->core);
    return start->body(NULL);
}

/* It goes to the core with the fewest threads, and has no capability. */
static inline pthread_t
spawn(void *(*body)(void *))
{
    pthread_t thread;
    if (!xpc_param_is("mode", "fs")) {
        CHECK_EQ(pthread_create(&thread, NULL, body, NULL), 0);
        return thread;
    }
    static struct start starts[16];
    static unsigned count;
    struct start *const start = &starts[count++ % 16];
    *start = (struct start){body, count % xpc_param("cores", 1)};
    pin(pthread_self(), 0);
    CHECK_EQ(pthread_create(&thread, NULL, start_pinned, start), 0);
    pin(thread, start->core); /* whichever of the two runs first */
    return thread;
}

static inline void
join(pthread_t thread)
{
    CHECK_EQ(pthread_join(thread, NULL), 0);
}

static void client(void);
static void server(int number);
#define NO_SERVER                  \
    static void server(int number) \
    {}

int
main(void)
{
    if (this_process() != 0) {
        server(this_process());
        xpc_serve();
    }
    client();
    return 0;
}

#endif /* XPC_TESTS_CASE_H */
