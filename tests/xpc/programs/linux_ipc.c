/*
 * Checks a back end of ipc.h with no m5op, so that it also runs on a real
 * Linux. With the argument "spawn" it starts its own servers.
 */

#define _GNU_SOURCE

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <signal.h>
#include <xpc/binder.h>

#define SERVICES 3
#define LARGE 70001 /* more than a pipe holds */

#define CHECK(condition)                                   \
    do {                                                   \
        if (!(condition))                                  \
            xpc_fail("line %d: %s", __LINE__, #condition); \
    } while (0)

enum op
{
    INVERT = 1,
    DOUBLE,
    CORE,
    PROCESS,
    DIE
};

static long
work(void *state, long op, void *message, size_t length)
{
    unsigned char *const bytes = message;
    switch (op) {
    case INVERT:
        for (size_t i = 0; i < length; ++i)
            bytes[i] = ~bytes[i];
        return -(long)length;
    case DOUBLE: /* a request whose first byte says how many were sent */
        memcpy(bytes + bytes[0], bytes, bytes[0]);
        return 2L * bytes[0];
    case CORE: return sched_getcpu();
    case PROCESS: return getpid();
    case DIE: _exit(0);
    default: return op + 1;
    }
}

static void *
connect_onward(unsigned instance)
{
    return ipc_connect("worker", 0);
}

/* It keeps the first byte to itself. */
static long
relay(void *port, long op, void *message, size_t length)
{
    return ipc_call(port, op, (char *)message + !!length, length - !!length);
}

static int
sum_shared(uint32_t code, struct parcel *data, struct parcel *reply)
{
    int64_t sum = parcel_read_int64(data);
    for (size_t i = 0; i < data->shared_size; ++i)
        sum += ((const unsigned char *)data->shared)[i];
    parcel_write_int64(reply, sum);
    return -(int)code;
}

IPC_SERVICE(worker, NULL, work);
IPC_SERVICE(relay, connect_onward, relay);
BINDER_SERVICE(adder, sum_shared);

/* Binder's driver gives a call to any of a server's threads. */
static int
pairs_threads(void)
{
    return !xpc_param_is("mechanism", "binder") &&
           !xpc_param_is("mechanism", "ashmem-xpc");
}

/* Only `length - kept` bytes at the end change, and none around them. */
static void
check_inversion(struct ipc_port *port, unsigned char *memory, size_t length,
                size_t kept)
{
    for (size_t i = 0; i < length + 2; ++i)
        memory[i] = i % 251;
    CHECK(ipc_call(port, INVERT, memory + 1, length) == (long)(kept - length));
    for (size_t i = 0; i < length + 2; ++i) {
        const int inverted = i > kept && i <= length;
        CHECK(memory[i] == (i % 251 ^ (inverted ? 255 : 0)));
    }
}

static void
check_messages(size_t largest)
{
    struct ipc_port *const worker = ipc_connect("worker", 0), *const through =
                                                                  ipc_connect(
                                                                      "relay",
                                                                      0);
    const size_t sizes[] = {0, 1, 7, 64, 4097, largest, 3};
    unsigned char *const elsewhere = malloc(largest + 2);
    for (size_t i = 0; i < sizeof(sizes) / sizeof(*sizes); ++i) {
        unsigned char *const buffer = ipc_buffer(sizes[i] + 2);
        check_inversion(worker, buffer, sizes[i], 0);
        check_inversion(worker, elsewhere, sizes[i], 0);
        check_inversion(through, buffer, sizes[i], sizes[i] != 0);
    }
    free(elsewhere);
    CHECK(ipc_call(worker, INT64_MIN, NULL, 0) == INT64_MIN + 1);
    CHECK(ipc_call(through, INT64_MAX - 1, NULL, 0) == INT64_MAX);

    char text[100] = "\5call";
    CHECK(ipc_request(worker, DOUBLE, text, 5, sizeof(text)) == 10);
    CHECK(memcmp(text, "\5call\5call", 10) == 0);
}

static int
is_binder(void)
{
    return xpc_param_is("mechanism", "binder-xpc") || !pairs_threads();
}

static void *
check_own_core(void *unused)
{
    struct ipc_port *const worker = ipc_connect("worker", 0), *const through =
                                                                  ipc_connect(
                                                                      "relay",
                                                                      0);
    const long cores = xpc_param("cores", 1), own = sched_getcpu(),
               step = xpc_param("linux.cross_core", 0);
    unsigned char *const buffer = ipc_buffer(300);
    for (size_t i = 1; i < 10; ++i) {
        check_inversion(through, buffer, 30 * i, 1);
        if (cores > 1 && pairs_threads()) {
            CHECK(ipc_call(worker, CORE, NULL, 0) == (own + step) % cores);
            CHECK(ipc_call(through, CORE, NULL, 0) ==
                  (own + 2 * step) % cores);
        }
    }
    return (void *)own;
}

static void
check_threads(void)
{
    pthread_t other;
    void *its_core;
    CHECK(pthread_create(&other, NULL, check_own_core, NULL) == 0);
    void *const own_core = check_own_core(NULL);
    CHECK(pthread_join(other, &its_core) == 0);
    CHECK(xpc_param("cores", 1) == 1 || own_core != its_core);
}

/* A thread of its own, since it needs that thread's one relay segment. */
static void *
check_shared_memory(void *unused)
{
    struct binder *const adder = binder_get_service("adder");
    for (size_t size = 0; size < 10000; size += 4999) {
        struct parcel *const data = parcel_obtain(8, 8, size), reply;
        for (int value = 1; value <= 2; ++value) {
            if (size)
                memset(data->shared, value, size);
            parcel_write_int64(data, 1000);
            CHECK(binder_transact(adder, 7, data, &reply) == -7);
            CHECK(parcel_read_int64(&reply) == 1000 + value * (long)size);
        }
        parcel_recycle(data);
    }
    return NULL;
}

static void
spawn_servers(int count)
{
    const pid_t client = getpid();
    for (int number = 0; number < count; ++number) {
        if (fork() == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            if (getppid() != client)
                _exit(0);
            setenv("xpc:server", (char[]){'0' + number, 0}, 1);
            return;
        }
    }
}

int
main(int count, char **words)
{
    if (count > 1 && strcmp(words[1], "spawn") == 0)
        spawn_servers(SERVICES);
    ipc_start();
    struct ipc_port *const worker = ipc_connect("worker", 0);
    if (strcmp(words[count - 1], "die") == 0)
        return (int)ipc_call(worker, DIE, NULL, 0);
    CHECK(ipc_call(worker, PROCESS, NULL, 0) != getpid());
    /* While the worker has only one thread for Binder to choose. */
    if (xpc_param("cores", 1) > 1)
        CHECK(ipc_call(worker, CORE, NULL, 0) ==
              (long)xpc_param("linux.cross_core", 0));
    check_messages(count > 1 ? LARGE : 5000);
    check_threads();
    if (is_binder()) {
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, check_shared_memory, NULL) == 0);
        pthread_join(thread, NULL);
    }
    puts("all replies were right");
    return 0;
}
