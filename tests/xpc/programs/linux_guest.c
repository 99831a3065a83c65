/* Does to Linux what its arguments say, one after another. */

#define _GNU_SOURCE

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/reboot.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#include <xpc/m5ops.h>

/* Longer than init takes to find a hang. */
#define LONG_SECONDS 16

static long
microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void
ignore(int signal)
{}

static void
wait_long(const char *how)
{
    const struct itimerspec once = {.it_value.tv_sec = LONG_SECONDS};
    const struct timeval limit = {.tv_sec = LONG_SECONDS};
    const long before = microseconds();
    long got;
    signal(SIGALRM, ignore);
    if (strcmp(how, "sleep") == 0) {
        sleep(LONG_SECONDS);
    } else if (strcmp(how, "alarm") == 0) {
        alarm(LONG_SECONDS);
        pause();
    } else if (strcmp(how, "timer") == 0) {
        timer_t timer;
        timer_create(CLOCK_REALTIME, NULL, &timer);
        timer_settime(timer, 0, &once, NULL);
        pause();
    } else if (strcmp(how, "timerfd") == 0) {
        const int timer = timerfd_create(CLOCK_MONOTONIC, 0);
        timerfd_settime(timer, 0, &once, NULL);
        read(timer, &got, sizeof(got));
    } else {
        int ends[2];
        socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
        setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit));
        read(ends[0], &got, sizeof(got));
    }
    printf("%s %ld\n", how, (microseconds() - before) / 1000000);
}

static void
show_random_bytes(void)
{
    uint64_t words[8] = {0};
    printf("%lx", *(uint64_t *)getauxval(AT_RANDOM));
    getrandom(words, sizeof(words), GRND_NONBLOCK);
    printf(" %lx %lx", words[0], words[7]);
    fread(words, sizeof(words), 1, fopen("/dev/random", "r"));
    printf(" %lx\n", words[0]);
}

static void
describe(const char *path)
{
    struct stat status;
    char target[64] = "";
    lstat(path, &status);
    if (readlink(path, target, sizeof(target) - 1) < 0)
        target[0] = '\0';
    printf("%s %o %ld %s\n", path, status.st_mode,
           S_ISDIR(status.st_mode) ? 0 : (long)status.st_nlink, target);
}

#ifdef __aarch64__
/* Go, OpenSSL and zlib use these wherever Linux offers them. */
__attribute__((target("aes,sha2,crc"))) static void
use_extensions(void)
{
    uint32_t round, sum = 0;
    __asm__ volatile("movi v0.16b, #0\n"
                     "aese v0.16b, v0.16b\n"
                     "fmov %w0, s0\n"
                     "sha256su0 v0.4s, v0.4s\n"
                     "crc32b %w1, %w1, %w2"
                     : "=&r"(round), "+r"(sum)
                     : "r"(1)
                     : "v0");
    printf("%x %x\n", round, sum);
}
#endif

/* Two processes that outlive the client. One has output in its buffer. */
static void
leave_servers(void)
{
    int ready[2], caught;
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGTERM);
    sigprocmask(SIG_BLOCK, &ending, NULL);
    pipe(ready);
    if (fork() == 0)
        pause();
    if (fork() == 0) {
        write(ready[1], "", 1);
        sigwait(&ending, &caught);
        puts("last words");
        exit(3);
    }
    read(ready[0], &caught, 1);
}

static void
obey(const char *order)
{
    if (strcmp(order, "hang") == 0)
        pause();
    if (strcmp(order, "for-ever") == 0)
        sleep(1000000000);
    if (strcmp(order, "spin") == 0) {
        for (volatile int turns = 0;; ++turns)
            continue;
    }
    if (strcmp(order, "sleep") == 0) {
        const long before = microseconds();
        usleep(3000);
        printf("slept %ld\n", microseconds() - before);
    }
    if (strcmp(order, "copy") == 0) {
        for (int byte; (byte = getchar()) != EOF;)
            putchar(byte);
        exit(5);
    }
    if (strncmp(order, "long-", strlen("long-")) == 0)
        wait_long(order + strlen("long-"));
    if (strncmp(order, "stat:", strlen("stat:")) == 0)
        describe(order + strlen("stat:"));
    if (strcmp(order, "random") == 0)
        show_random_bytes();
#ifdef __aarch64__
    if (strcmp(order, "extensions") == 0)
        use_extensions();
#endif
    if (strcmp(order, "servers") == 0)
        leave_servers();
    if (strcmp(order, "halt") == 0)
        reboot(RB_HALT_SYSTEM);
    if (strcmp(order, "ask-init") == 0)
        kill(1, SIGUSR2);
    if (strcmp(order, "m5-exit") == 0)
        XPC_M5OP(XPC_M5_EXIT, 0, 0);
}

int
main(int count, char **words)
{
    puts("started");
    for (int i = 1; i < count; ++i) {
        fflush(stdout);
        obey(words[i]);
    }
    return 0;
}
