// Two threads that spin for each other finish, even on one core.

#include "../ordinary/expect.h"

static volatile int turn;

static void *
answer(void *unused)
{
    while (turn != 1) {
    }
    turn = 2;
    return NULL;
}

int
main(void)
{
    const pthread_t thread = spawn(answer);
    turn = 1;
    while (turn != 2) {
    }
    join(thread);
}
