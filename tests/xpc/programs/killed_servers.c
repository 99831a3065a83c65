/*
 * Threads call a front server, which calls a back server, while both are
 * killed at random and started again. Every reply must be right or XPC_EDEAD.
 */

#include "../conformance/linux.h"

#define CALLERS 3
#define WORDS 4
#define CALLS_PER_KILL 2000

NO_SERVER

static const char *const names[] = {"front", "back"};
static long calls;
static atomic_long made, failed;
static _Thread_local long own_pid;

static uint64_t
scramble(uint64_t x)
{
    return x * 6364136223846793005U + 1442695040888963407U;
}

HANDLER(back)
{
    uint64_t *const words = xpc_relay_base();
    CHECK_EQ(xpc_relay_size(), (WORDS - 1) * sizeof(*words));
    for (int i = 0; i < WORDS - 1; ++i)
        words[i] = scramble(words[i]);
    if (a0 % 64 == 0)
        CHECK_EQ(getpid(), own_pid);
    return a0 + 1;
}

HANDLER(front)
{
    static atomic_int next;
    int id = next; /* another caller may clear it at any time */
    if (!id)
        next = id = acquire("back");
    uint64_t *const words = xpc_relay_base();
    xpc_set_mask(sizeof(*words), (WORDS - 1) * sizeof(*words));
    const struct xpc_reply reply = xpc_invoke(id, a0, 0, 0);
    if (reply.status) {
        next = 0;
        return reply.status;
    }
    words[0] = scramble(words[0]);
    return reply.value + 1;
}

static pid_t
start_server(int which)
{
    const pid_t child = fork();
    CHECK(child >= 0);
    if (child)
        return child;
    own_pid = getpid();
    serve(names[which], which ? back : front);
    xpc_serve();
}

static void *
keep_calling(void *unused)
{
    uint64_t *const words =
        (uint64_t *)segment(WORDS * sizeof(*words), XPC_SLOT_ACTIVE);
    int id = acquire("front");
    for (long n; (n = made++) < calls;) {
        own_pid = n;
        for (int i = 0; i < WORDS; ++i)
            words[i] = n * WORDS + i;
        const struct xpc_reply reply = xpc_invoke(id, n, 0, 0);
        CHECK(own_pid == n && xpc_relay_base() == words);
        if (reply.status || reply.value < 0) {
            CHECK_EQ(reply.status ? reply.status : reply.value, XPC_EDEAD);
            ++failed;
            id = acquire("front");
            continue;
        }
        CHECK_EQ(reply.value, n + 2);
        for (int i = 0; i < WORDS; ++i)
            CHECK_EQ(words[i], scramble(n * WORDS + i));
    }
    CHECK_EQ(xpc_free_relay_mem(words), XPC_OK);
    return NULL;
}

static void
stop(pid_t server)
{
    CHECK_EQ(kill(server, SIGKILL), 0);
    CHECK_EQ(end_of(server), SIGKILL);
}

static void
client(void)
{
    calls = (long)xpc_param("iterations", 100000);
    const long objects = driver_count("objects");
    const long pages = driver_count("pages");
    pid_t servers[] = {start_server(0), start_server(1)};
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; ++i)
        CHECK_EQ(pthread_create(&callers[i], NULL, keep_calling, NULL), 0);

    /* Or else each kill and each new server would wait out a time slice. */
    const struct sched_param urgent = {.sched_priority = 1};
    CHECK_EQ(pthread_setschedparam(pthread_self(), SCHED_FIFO, &urgent), 0);
    long kills = 0;
    for (uint64_t random = 1; made < calls; nap(50)) {
        CHECK_EQ(waitpid(-1, NULL, WNOHANG), 0); /* none dies by itself */
        if (made / CALLS_PER_KILL <= kills)
            continue;
        random = scramble(random);
        const int which = (int)(random >> 63);
        nap((long)(random >> 32) % 50);
        stop(servers[which]);
        servers[which] = start_server(which);
        ++kills;
    }
    for (int i = 0; i < CALLERS; ++i)
        join(callers[i]);
    stop(servers[0]);
    stop(servers[1]);

    /* pthread_join returns after the driver has seen a thread go. */
    CHECK_EQ(driver_count("objects"), objects);
    CHECK_EQ(driver_count("pages"), pages);
    printf("calls=%ld failed=%ld kills=%ld unwound=%ld switches=%ld\n", calls,
           (long)failed, kills, driver_count("unwound"),
           driver_count("switches_in_calls"));
}
