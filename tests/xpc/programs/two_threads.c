// Two threads sort at once, and the first then sleeps until the second is
// done. It does not join, which may sleep twice in one place: stock Minor
// predicts the second system call, and gets that wrong.

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#define FEW 150
#define MANY 300

static sem_t done;

static int
descending(const void *a, const void *b)
{
    return *(const int *)b - *(const int *)a;
}

static void
sort(int *numbers, int count)
{
    for (int i = 0; i < count; ++i)
        numbers[i] = i * 7 % count;
    qsort(numbers, count, sizeof(int), descending);
    if (numbers[0] != count - 1)
        abort();
}

static void *
second(void *unused)
{
    int *const numbers = calloc(MANY, sizeof(int));
    if (!numbers)
        abort();
    sort(numbers, MANY);
    free(numbers);
    if (sem_post(&done))
        abort();
    return unused;
}

int
main(void)
{
    // With two heaps, a mispredicted load would run from one into the other,
    // and on RISC-V stock gem5 maps them in the opposite order.
    int numbers[FEW];
    pthread_t thread;
    if (sem_init(&done, 0, 0) || pthread_create(&thread, NULL, second, NULL))
        return 1;
    sort(numbers, FEW);
    if (sem_wait(&done))
        return 1;
    // Stock gem5's timing CPU aborts if the program ends before its thread.
    sort(numbers, FEW);
    return 0;
}
