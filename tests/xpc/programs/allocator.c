/*
 * Checks the allocator, with no m5op, so that it also runs on a real Linux.
 * The argument names the check.
 */

#define _GNU_SOURCE

#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <xpc/measure.h>

/* Ours may be called from a signal handler, and a failure ends the program. */
/* NOLINTBEGIN(bugprone-signal-handler,bugprone-suspicious-realloc-usage) */

#define MIB (1L << 20)
#define SLOTS 256

#define CHECK(condition)                                   \
    do {                                                   \
        if (!(condition))                                  \
            xpc_fail("line %d: %s", __LINE__, #condition); \
    } while (0)

static atomic_long kernel_calls, mapped;

/* In place of the C library's, to count. */
void *
mmap(void *at, size_t bytes, int rights, int flags, int file, off_t offset)
{
    void *const pages =
        (void *)syscall(SYS_mmap, at, bytes, rights, flags, file, offset);
    ++kernel_calls;
    mapped += pages == MAP_FAILED ? 0 : (long)bytes;
    return pages;
}

int
munmap(void *at, size_t bytes)
{
    ++kernel_calls;
    mapped -= (long)bytes;
    return (int)syscall(SYS_munmap, at, bytes);
}

static uint64_t
below(uint64_t *seed, uint64_t bound)
{
    *seed = *seed * 6364136223846793005 + 1442695040888963407;
    return (*seed >> 33) % bound;
}

/* A block starts with its size, and is filled with that size's low byte. */
static size_t *
fill(size_t *block, size_t size)
{
    CHECK(block && (uintptr_t)block % 16 == 0);
    CHECK(malloc_usable_size(block) >= size);
    memset(block, (char)size, malloc_usable_size(block));
    *block = size;
    return block;
}

static int
all_are(const void *bytes, size_t from, size_t to, char value)
{
    while (from < to && ((const char *)bytes)[from] == value)
        ++from;
    return from >= to;
}

/* Threads share the slots, and so free each other's blocks. */
static size_t *_Atomic slots[SLOTS];

static void
churn(uint64_t seed, long steps, int largest_shift)
{
    while (steps--) {
        size_t *_Atomic *const slot = &slots[below(&seed, SLOTS)];
        size_t *block = atomic_exchange(slot, NULL);
        const size_t old = block ? *block : 0;
        const size_t size = 8 + below(&seed, 1 << below(&seed, largest_shift));
        const size_t alignment = 8 << below(&seed, 11);
        const uint64_t way = below(&seed, 8);
        CHECK(all_are(block, 8, old, (char)old));
        if (way > 1)
            free(block);
        if (way <= 1) {
            block = realloc(block, size);
            CHECK(all_are(block, 8, old < size ? old : size, (char)old));
        } else if (way <= 3) {
            block = calloc(size, 1);
            CHECK(all_are(block, 0, size, 0));
        } else if (way == 4) {
            if (size % 3 == 0)
                CHECK(posix_memalign((void **)&block, alignment, size) == 0);
            else
                block = (size % 3 == 1 ? memalign : aligned_alloc)(alignment,
                                                                   size);
            CHECK((uintptr_t)block % alignment == 0);
        } else {
            block = malloc(size);
        }
        free(atomic_exchange(slot, fill(block, size)));
    }
}

static void
free_all(void)
{
    for (int i = 0; i < SLOTS; ++i)
        free(atomic_exchange(&slots[i], NULL));
}

static void
contents(void)
{
    for (int shift = 4; shift <= 22; shift += 3) {
        churn(shift, 600000 / shift / shift, shift);
        free_all();
    }
}

static void
briefly(void)
{
    churn(1, 1000, 10);
}

static void
limits(void)
{
    const volatile size_t most = SIZE_MAX, odd = 24;
    char *const kept = strdup("kept");
    for (size_t size = most; size > most / 16; size /= 2) {
        errno = 0;
        CHECK(!malloc(size) && errno == ENOMEM);
        CHECK(!calloc(size, 32) && !aligned_alloc(4096, size));
        CHECK(!realloc(kept, size) && !reallocarray(kept, size, 32));
    }
    CHECK(strcmp(kept, "kept") == 0 && malloc_usable_size(NULL) == 0);
    CHECK(!aligned_alloc(odd, 8) && errno == EINVAL);
    void *const nothing = malloc(0), *const far = aligned_alloc(64 * MIB, 1);
    CHECK(nothing && nothing != malloc(0));
    CHECK(far && (uintptr_t)far % (64 * MIB) == 0);
    free(far);
    freelocale(duplocale(LC_GLOBAL_LOCALE)); /* by musl's own names */

    char *growing = kept;
    for (long size = MIB; size < 100 * MIB; size += 7 * MIB) {
        growing = realloc(growing, size);
        CHECK(growing);
        growing[size - 1] = 1;
    }
    CHECK(strcmp(realloc(growing, 5), "kept") == 0);
}

static void
untouched(void)
{
    for (long size = MIB / 4; size < 200 * MIB; size *= 3) {
        char *const block = calloc(size, 1), *const middle = block + size / 2;
        unsigned char resident = 1;
        CHECK(mincore(middle - (uintptr_t)middle % 4096, 1, &resident) == 0);
        CHECK(!resident && !block[0] && !block[size - 1]);
    }
}

static void
take_many(long count, long size)
{
    void **list = NULL;
    while (count--) {
        void **const block = (void **)malloc(size);
        CHECK(block);
        *block = (void *)list;
        list = block;
    }
    for (void **next; list; list = next) {
        next = (void **)*list;
        free((void *)list);
    }
}

static void
steady(void)
{
    for (int round = 0; round < 10; ++round) {
        if (round == 5)
            kernel_calls = 0;
        churn(1, 3000, 18);
        free_all();
        take_many(10, MIB);
        take_many(1, 20 * MIB);
    }
    CHECK(kernel_calls == 0);
}

static void
reuse(void)
{
    for (long size = 40; size <= 16 * MIB; size += size / 4) {
        take_many(16 * MIB / size, size);
        CHECK(mapped < 3 * (16 * MIB));
    }
    take_many(100, MIB);
    take_many(3, 100 * MIB);
    CHECK(mapped < MIB);
}

static atomic_int stopping;

static void *
churn_until_stopped(void *seed)
{
    for (uint64_t round = 0; !stopping; ++round)
        churn((uint64_t)seed + 8 * round, 100, 12);
    return NULL;
}

static void
churn_in_a_handler(int number)
{
    static atomic_ulong seed;
    churn(++seed, 3, 8);
}

static void
overlap(void)
{
    pthread_t threads[3];
    for (long i = 0; i < 3; ++i)
        CHECK(!pthread_create(&threads[i], NULL, churn_until_stopped,
                              (void *)i));
    signal(SIGALRM, churn_in_a_handler);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    for (int round = 0, status; round < 30; ++round) {
        const pid_t child = fork();
        churn(round, 2000, 12);
        if (child == 0)
            _exit(0);
        CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
    stopping = 1;
    for (int i = 0; i < 3; ++i)
        pthread_join(threads[i], NULL);
}

static void
twice(void)
{
    void *const block = malloc(8);
    free(block);
    free(block);
}

int
main(int argc, char **argv)
{
#define NAMED(check)  \
    {                 \
        #check, check \
    }
    static const struct
    {
        const char *name;
        void (*run)(void);
    } checks[] = {NAMED(contents),  NAMED(briefly), NAMED(limits),
                  NAMED(untouched), NAMED(steady),  NAMED(reuse),
                  NAMED(overlap),   NAMED(twice)};
    for (size_t i = 0; i < sizeof(checks) / sizeof(*checks); ++i) {
        if (strcmp(argv[argc - 1], checks[i].name) == 0) {
            checks[i].run();
            return 0;
        }
    }
    return 2;
}

/* NOLINTEND(bugprone-signal-handler,bugprone-suspicious-realloc-usage) */
