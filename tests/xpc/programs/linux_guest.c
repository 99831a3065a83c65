/* Does to Linux what its argument says. */

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static long
microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int
main(int count, char **words)
{
    puts("started");
    fflush(stdout);
    if (strcmp(words[1], "hang") == 0)
        pause();
    if (strcmp(words[1], "spin") == 0) {
        for (volatile int turns = 0;; ++turns)
            continue;
    }
    if (strcmp(words[1], "sleep") == 0) {
        const long before = microseconds();
        usleep(3000);
        printf("slept %ld\n", microseconds() - before);
    }
    if (strcmp(words[1], "copy") == 0) {
        for (int byte; (byte = getchar()) != EOF;)
            putchar(byte);
        return 5;
    }
    return 0;
}
