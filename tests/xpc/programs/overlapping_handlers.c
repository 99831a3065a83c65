/* A client on each core. The handlers share the heap and standard output. */

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <xpc/ipc.h>

#define CLIENTS 3
#define CALLS 12
#define MOST (-1)

static atomic_int inside, most;

static long
work(void *state, long letter, void *message, size_t length)
{
    if (letter == MOST)
        return most;
    const int now = ++inside;
    if (now > most)
        most = now;
    char *words[8];
    for (int i = 0; i < 8; ++i)
        memset(words[i] = calloc(100UL * i + 5, 1), (int)letter, 4);
    printf("%s%s%s%s\n", words[0], words[1], words[2], words[3]);
    flockfile(stdout);
    for (int i = 4; i < 8; ++i) {
        putchar(words[i][0]);
        fputs(words[i] + 1, stdout);
    }
    putchar('\n');
    funlockfile(stdout);
    for (int i = 0; i < 8; ++i)
        free(words[i]);
    --inside;
    return 0;
}

IPC_SERVICE(worker, NULL, work);

static pthread_barrier_t connected;

static void *
call_often(void *letter)
{
    struct ipc_port *const port = ipc_connect("worker", 0);
    ipc_call(port, MOST, NULL, 0);
    pthread_barrier_wait(&connected);
    for (int i = 0; i < CALLS; ++i)
        ipc_call(port, (long)letter, NULL, 0);
    return (void *)ipc_call(port, MOST, NULL, 0);
}

int
main(void)
{
    ipc_start();
    pthread_t threads[CLIENTS];
    pthread_barrier_init(&connected, NULL, CLIENTS);
    for (long i = 1; i < CLIENTS; ++i)
        pthread_create(&threads[i], NULL, call_often, (void *)('a' + i));
    if ((long)call_often((void *)'a') < 2)
        xpc_fail("no calls overlapped");
    for (int i = 1; i < CLIENTS; ++i)
        pthread_join(threads[i], NULL);
    return 0;
}
