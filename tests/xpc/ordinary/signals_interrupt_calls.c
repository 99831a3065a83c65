// A wait fails with EINTR, or starts again under SA_RESTART.

#include "expect.h"

#include <semaphore.h>

static int ends[2];
static pthread_t first;
static volatile int handled, waiting;

static void
note(int number, siginfo_t *info, void *context)
{
    TRUE(pthread_equal(pthread_self(), first));
    handled = 1;
}

static void *
nudge(void *unused)
{
    for (; waiting; usleep(200))
        OK(pthread_kill(first, SIGUSR1));
    return NULL;
}

static void *
nudge_and_write(void *unused)
{
    usleep(300);
    OK(pthread_kill(first, SIGUSR1));
    while (!handled)
        usleep(100);
    EQUAL(write(ends[1], "x", 1), 1);
    return NULL;
}

static void *
read_for_ever(void *unused)
{
    char byte;
    return (void *)read(ends[0], &byte, 1);
}

int
main(void)
{
    char byte;
    sem_t never;
    first = pthread_self();
    OK(pipe(ends));
    OK(sem_init(&never, 0, 0));
    handle(SIGUSR1, note, 0);
    waiting = 1;
    pthread_t thread = spawn(nudge);
    FAILS(read(ends[0], &byte, 1), EINTR);
    FAILS(sem_wait(&never), EINTR);
    waiting = 0;
    while (pthread_join(thread, NULL)) {
    }

    handled = 0;
    handle(SIGUSR1, note, SA_RESTART);
    thread = spawn(nudge_and_write);
    EQUAL(read(ends[0], &byte, 1), 1);
    join(thread);

    void *result = NULL;
    thread = spawn(read_for_ever);
    usleep(300);
    OK(pthread_cancel(thread));
    OK(pthread_join(thread, &result));
    TRUE(result == PTHREAD_CANCELED);
}
