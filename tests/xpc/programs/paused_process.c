// Asks for a checkpoint in mid-call, with memory, files and a thread in use.
// With ALL, it also has what only our own system calls can save.

#include "../ordinary/expect.h"

#include <sys/time.h>

#include <xpc/ipc.h>

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static int ends[2];
static volatile int ticks;

static long
pause_here(void *state, long operation, void *message, size_t length)
{
    XPC_M5OP(XPC_M5_CHECKPOINT, 0, 0);
    for (volatile int i = 0; i < 100; ++i) {
    } // gem5 leaves its loop a few instructions late
    return operation + 1;
}

IPC_SERVICE(first, NULL, pause_here);
IPC_SERVICE(second, NULL, pause_here);

static void *
wait_at_gate(void *unused)
{
    volatile double kept = 2.5;
    OK(pthread_mutex_lock(&gate));
    return (void *)(long)(kept * 2);
}

static void *
wait_for_pipe(void *unused)
{
    char byte = 0;
    EQUAL(read(ends[0], &byte, 1), 1);
    return (void *)(long)byte;
}

static void
tick(int number, siginfo_t *info, void *context)
{
    ++ticks;
}

static long
result_of(pthread_t thread)
{
    void *result = NULL;
    OK(pthread_join(thread, &result));
    return (long)result;
}

int
main(void)
{
    ipc_start();
    struct ipc_port *const port = ipc_connect("first", 0);
    const int both = PROT_READ | PROT_WRITE,
              zeros = open("/dev/zero", O_RDONLY);
    char *const block = anonymous(3 * PAGE, both);
    char *const end = (char *)syscall(SYS_brk, 0);
    EQUAL(syscall(SYS_brk, end + 2 * PAGE), end + 2 * PAGE);
    block[0] = end[0] = 7;
    OK(pthread_mutex_lock(&gate));
    const pthread_t waiter = spawn(wait_at_gate);
    sched_yield();
#ifdef ALL
    const int file = scratch_file();
    EQUAL(write(file, "ab", 2), 2);
    char *const shared = mmap(NULL, PAGE, both, MAP_SHARED, file, 0);
    shared[0] = 'c';
    OK(pipe(ends));
    const pthread_t reader = spawn(wait_for_pipe);
    sched_yield();
    handle(SIGALRM, tick, SA_RESTART);
    OK(setitimer(ITIMER_REAL, &(struct itimerval){{}, {0, 5000}}, NULL));
#endif

    EQUAL(ipc_call(port, 1, ipc_buffer(1), 1), 2);

    TRUE(block[0] == 7 && end[0] == 7 && block[PAGE] == 0 && end[PAGE] == 0);
    EQUAL(syscall(SYS_brk, 0), end + 2 * PAGE);
    EQUAL(read(zeros, block, 1), 1);
    EQUAL(block[0], 0);
    const char *const another = anonymous(PAGE, both);
    TRUE(another < block || another >= block + 3 * PAGE);
    OK(munmap(block, 3 * PAGE));
    OK(pthread_mutex_unlock(&gate));
    EQUAL(result_of(waiter), 5);
#ifdef ALL
    char text[4] = "";
    EQUAL(write(file, "d", 1), 1);
    EQUAL(pread(file, text, 3, 0), 3);
    TRUE(strcmp(text, "cbd") == 0 && shared[2] == 'd');
    EQUAL(write(ends[1], "e", 1), 1);
    EQUAL(result_of(reader), 'e');
    EQUAL(ticks, 0);
    while (!ticks)
        usleep(1000);
#endif
    puts("the process is intact");
}
