// Pipes wait, fill, end and break.

#include "expect.h"

#include <sys/ioctl.h>
#include <sys/uio.h>

#define BYTES 150000

static int ends[2];
static char sent[BYTES], received[BYTES];

static void *
produce(void *unused)
{
    usleep(200);
    EQUAL(write(ends[1], sent, BYTES), BYTES);
    OK(close(ends[1]));
    return NULL;
}

int
main(void)
{
    for (int i = 0; i < BYTES; i += 997)
        sent[i] = (char)(i | 1);
    OK(pipe(ends));
    const pthread_t thread = spawn(produce);
    long total = 0;
    for (long count;
         (count = read(ends[0], received + total, BYTES - total)) > 0;)
        total += count;
    EQUAL(total, BYTES);
    for (int i = 0; i < BYTES; i += 997)
        EQUAL(received[i], sent[i]);
    join(thread);
    struct pollfd watched = {ends[0], POLLIN};
    EQUAL(poll(&watched, 1, -1), 1);
    EQUAL(watched.revents, POLLHUP);

    OK(pipe2(ends, O_NONBLOCK));
    FAILS(read(ends[0], received, 1), EAGAIN);
    FAILS(lseek(ends[0], 0, SEEK_SET), ESPIPE);
    EQUAL(writev(ends[1], (struct iovec[]){{"ab", 2}, {"c", 1}}, 2), 3);
    int unread = 0;
    OK(ioctl(ends[0], FIONREAD, &unread));
    EQUAL(unread, 3);
    EQUAL(readv(ends[0], (struct iovec[]){{sent, 1}, {received, 9}}, 2), 3);
    TRUE(sent[0] == 'a' && received[1] == 'c');
    EQUAL(write(ends[1], sent, BYTES), 65536);
    FAILS(write(ends[1], sent, 1), EAGAIN);

    const sigset_t set = only(SIGPIPE);
    OK(sigprocmask(SIG_BLOCK, &set, NULL));
    OK(close(ends[0]));
    FAILS(write(ends[1], sent, 1), EPIPE);
    EQUAL(sigtimedwait(&set, NULL, &(struct timespec){}), SIGPIPE);
}
