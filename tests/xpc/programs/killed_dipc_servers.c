/*
 * Threads call a front server by dIPC, which calls a back server, while both
 * are killed at random and started again. Every reply must be right or
 * XPC_EDEAD. The first process only waits, outside the global address space,
 * and so can tell that nothing is left of that.
 */

#define XPC_LEAVE_PLACEMENT
#include <xpc/dipc.h>

#include "../conformance/linux.h"

#define CALLERS 3
#define WORDS 4
#define CALLS_PER_KILL 5000

NO_SERVER

static const struct dipc_signature signature = {
    .inputs = 2, .outputs = 1, .capabilities = 1};
static long calls, own_pid;
static atomic_long made, failed;
static _Thread_local long own;

static uint64_t
scramble(uint64_t x)
{
    return x * 6364136223846793005U + 1442695040888963407U;
}

/* The first to find that a server has died gets the next one's proxies. */
static struct link
{
    const char *name;
    dipc_function *_Atomic proxies[2];
} front_link = {"front"}, back_link = {"back"};

/* Under Low and High in turn. */
static struct xpc_reply
call_over(struct link *link, long n, uint64_t *words, size_t count)
{
    dipc_function *proxy = link->proxies[n % 2];
    if (!proxy) {
        struct dipc_entry entry = {NULL, signature,
                                   n % 2 ? DIPC_HIGH : DIPC_LOW};
        const long grant = dipc_import(link->name, dom_default(), 1, &entry);
        if (grant < 0)
            return (struct xpc_reply){0, grant};
        link->proxies[n % 2] = proxy = entry.address;
    }
    codoms_make(0, CODOMS_WRITE, words, count * sizeof(*words));
    const struct xpc_reply reply = dipc_invoke(proxy, n, (long)words, 0);
    if (reply.status)
        atomic_compare_exchange_strong(&link->proxies[n % 2], &proxy, NULL);
    return reply;
}

static long
back(long n, uint64_t *words)
{
    for (int i = 0; i < WORDS - 1; ++i)
        words[i] = scramble(words[i]);
    own = n;
    if (n % 64 == 0)
        CHECK(getpid() == own_pid && own == n);
    return n + 1;
}

static long
front(long n, uint64_t *words)
{
    words[0] = scramble(words[0]);
    const struct xpc_reply reply =
        call_over(&back_link, n, words + 1, WORDS - 1);
    return reply.status ?: reply.value + 1;
}

static pid_t
start(const char *role)
{
    const pid_t child = fork();
    CHECK(child >= 0);
    if (child)
        return child;
    dipc_enable_next_exec();
    setenv("ROLE", role, 1);
    execl(program_invocation_short_name, program_invocation_short_name, NULL);
    xpc_fail("exec: %s", strerror(errno));
}

static void *
keep_calling(void *unused)
{
    uint64_t *const words = malloc(WORDS * sizeof(*words));
    for (long n; (n = made++) < calls;) {
        own = -n;
        for (int i = 0; i < WORDS; ++i)
            words[i] = n * WORDS + i;
        const struct xpc_reply reply = call_over(&front_link, n, words, WORDS);
        CHECK_EQ(own, -n);
        if (reply.status || reply.value < 0) {
            CHECK_EQ(reply.status ?: reply.value, XPC_EDEAD);
            ++failed;
            continue;
        }
        CHECK_EQ(reply.value, n + 2);
        for (int i = 0; i < WORDS; ++i)
            CHECK_EQ(words[i], scramble(n * WORDS + i));
    }
    free(words);
    return NULL;
}

static void
stop(pid_t server)
{
    CHECK_EQ(kill(server, SIGKILL), 0);
    CHECK_EQ(end_of(server), SIGKILL);
}

static void
call_and_kill(void)
{
    static const char *const roles[] = {"front", "back"};
    calls = (long)xpc_param("iterations", 100000);
    pid_t servers[] = {start(roles[0]), start(roles[1])};
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; ++i)
        CHECK_EQ(pthread_create(&callers[i], NULL, keep_calling, NULL), 0);

    /* Or else each kill and each new server would wait out a time slice. */
    const struct sched_param urgent = {.sched_priority = 1};
    CHECK_EQ(pthread_setschedparam(pthread_self(), SCHED_FIFO, &urgent), 0);
    long kills = 0;
    for (uint64_t random = 1; made < calls; nap(500)) {
        CHECK_EQ(waitpid(-1, NULL, WNOHANG), 0); /* none dies by itself */
        if (made / CALLS_PER_KILL <= kills)
            continue;
        random = scramble(random);
        const int which = (int)(random >> 63);
        nap((long)(random >> 32) % 500);
        stop(servers[which]);
        servers[which] = start(roles[which]);
        ++kills;
    }
    for (int i = 0; i < CALLERS; ++i)
        join(callers[i]);
    stop(servers[0]);
    stop(servers[1]);
    printf("calls=%ld failed=%ld kills=%ld unwound=%ld switches=%ld\n", calls,
           (long)failed, kills, driver_count("unwound"),
           driver_count("switches_in_calls"));
}

static const char *
role(void)
{
    return getenv("ROLE");
}

__attribute__((constructor)) static void
play_a_role(void)
{
    if (!role())
        return;
    if (strcmp(role(), "caller") == 0) {
        call_and_kill();
        exit(0);
    }
    own_pid = getpid();
    const struct dipc_entry entry = {
        (dipc_function *)(*role() == 'f' ? front : back), signature, DIPC_LOW};
    CHECK_EQ(dipc_publish(role(), entry_register(dom_default(), 1, &entry),
                          DIPC_ANYONE),
             XPC_OK);
    xpc_serve();
}

static void
client(void)
{
    const long objects = driver_count("objects");
    const long pages = driver_count("pages");
    CHECK_EQ(end_of(start("caller")), 0);
    CHECK_EQ(driver_count("objects"), objects);
    CHECK_EQ(driver_count("pages"), pages);
}
