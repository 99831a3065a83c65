// Robust locks, locks that inherit priority, and affinity.

#include "expect.h"

#include <sched.h>

static pthread_mutex_t mutex;
static int turn;

static void *
die_holding(void *unused)
{
    OK(pthread_mutex_lock(&mutex));
    return NULL;
}

static void *
take_turn(void *unused)
{
    OK(pthread_mutex_lock(&mutex));
    EQUAL(turn++, 1);
    OK(pthread_mutex_unlock(&mutex));
    return NULL;
}

int
main(void)
{
    pthread_mutexattr_t kind;
    OK(pthread_mutexattr_init(&kind));
    OK(pthread_mutexattr_setprotocol(&kind, PTHREAD_PRIO_INHERIT));
    OK(pthread_mutex_init(&mutex, &kind));
    OK(pthread_mutex_lock(&mutex));
    const pthread_t thread = spawn(take_turn);
    usleep(500);
    EQUAL(turn++, 0);
    OK(pthread_mutex_unlock(&mutex));
    join(thread);

    OK(pthread_mutexattr_init(&kind));
    OK(pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST));
    OK(pthread_mutex_init(&mutex, &kind));
    join(spawn(die_holding));
    EQUAL(pthread_mutex_lock(&mutex), EOWNERDEAD);

    cpu_set_t cores;
    OK(sched_getaffinity(0, sizeof(cores), &cores));
    int last = CPU_SETSIZE - 1;
    while (!CPU_ISSET(last, &cores))
        --last;
    CPU_ZERO(&cores);
    CPU_SET(last, &cores);
    OK(sched_setaffinity(0, sizeof(cores), &cores));
    EQUAL(sched_getcpu(), last);
}
