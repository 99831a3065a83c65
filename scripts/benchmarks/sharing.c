/* As micro.c, for lines that a second core has used. */

#include <pthread.h>
#include <stdatomic.h>
#include <xpc/measure.h>

#define LINES 64

static _Alignas(4096) volatile struct
{
    uint64_t next, value, rest[6];
} lines[LINES];
static void (*_Atomic errand)(void);

static void
reads(void)
{
    for (uint64_t i = 0, at = 0; i < LINES; ++i)
        at = lines[at].next;
}

static void
writes(void)
{
    for (uint64_t i = 0, at = 0; i < LINES; ++i, at = (at * 13 + 1) % LINES) {
        lines[at].value = i;
        atomic_thread_fence(memory_order_seq_cst);
    }
}

static void *
other(void *unused)
{
    for (;;) {
        void (*asked)(void) = errand;
        if (asked) {
            asked();
            errand = NULL;
        }
    }
    return unused;
}

static void
elsewhere(void (*work)(void))
{
    errand = work;
    while (errand) {
    }
}

static void
row(const char *name, void (*work)(void))
{
    xpc_region_begin(name, LINES);
    work();
    xpc_region_end();
}

int
main(void)
{
    pthread_t thread;
    for (uint64_t at = 0; at < LINES; ++at)
        lines[at].next = (at * 13 + 1) % LINES;
    if (pthread_create(&thread, NULL, other, NULL) != 0)
        xpc_fail("no second thread");
    reads();
    writes();
    elsewhere(writes);
    row("read_theirs", reads);
    row("write_shared", writes);
    elsewhere(reads);
    row("write_lent", writes);
    elsewhere(writes);
    row("write_theirs", writes);
    row("write_own", writes);
    return 0;
}
