// Unix sockets: streams, datagrams and names.

#include "expect.h"

#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>

static const struct sockaddr_un address = {AF_UNIX, "socket"};

static void *
greet(void *unused)
{
    const int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    usleep(200);
    OK(connect(fd, (const void *)&address, sizeof(address)));
    EQUAL(send(fd, "he", 2, 0), 2);
    usleep(200);
    EQUAL(write(fd, "llo", 3), 3);
    OK(close(fd));
    return NULL;
}

int
main(void)
{
    char text[8] = "";
    const int door = socket(AF_UNIX, SOCK_STREAM, 0);
    FAILS(connect(door, (const void *)&address, sizeof(address)), ENOENT);
    OK(bind(door, (const void *)&address, sizeof(address)));
    OK(listen(door, 1));
    const pthread_t thread = spawn(greet);
    const int fd = accept(door, NULL, NULL);
    EQUAL(recv(fd, text, 1, MSG_PEEK), 1);
    EQUAL(recv(fd, text, 5, MSG_WAITALL), 5);
    OK(strcmp(text, "hello"));
    OK(read(fd, text, 1));
    FAILS(send(fd, "x", 1, MSG_NOSIGNAL), EPIPE);
    join(thread);
    OK(unlink(address.sun_path));

    int pair[2];
    OK(socketpair(AF_UNIX, SOCK_DGRAM, 0, pair));
    EQUAL(write(pair[0], "abc", 3), 3);
    EQUAL(write(pair[0], "de", 2), 2);
    EQUAL(read(pair[1], text, 2), 2);
    EQUAL(read(pair[1], text, 8), 2);
    EQUAL(text[0], 'd');
    OK(setsockopt(pair[1], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 100},
                  sizeof(struct timeval)));
    FAILS(read(pair[1], text, 8), EAGAIN);
}
