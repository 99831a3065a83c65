// TCP and UDP, within the machine.

#include "expect.h"

#include <netinet/in.h>
#include <sys/socket.h>

static int
bound(int type, struct sockaddr_in *address)
{
    const int fd = socket(AF_INET, type, 0);
    *address = (struct sockaddr_in){AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    OK(bind(fd, (void *)address, sizeof(*address)));
    OK(getsockname(fd, (void *)address, &(socklen_t){sizeof(*address)}));
    return fd;
}

int
main(void)
{
    struct sockaddr_in here, there, from;
    socklen_t size = sizeof(from);
    char text[8];
    const int a = bound(SOCK_DGRAM, &here), b = bound(SOCK_DGRAM, &there);
    EQUAL(sendto(a, "ping", 4, 0, (void *)&there, size), 4);
    EQUAL(recvfrom(b, text, 8, 0, (void *)&from, &size), 4);
    EQUAL(from.sin_port, here.sin_port);

    const int door = bound(SOCK_STREAM, &there);
    FAILS(connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&there, size),
          ECONNREFUSED);
    OK(listen(door, 1));
    FAILS(bind(socket(AF_INET, SOCK_STREAM, 0), (void *)&there, size),
          EADDRINUSE);
    const int client = socket(AF_INET, SOCK_STREAM, 0);
    OK(connect(client, (void *)&there, size));
    const int server = accept(door, (void *)&from, &size);
    OK(getsockname(client, (void *)&here, &size));
    EQUAL(from.sin_port, here.sin_port);
    OK(shutdown(client, SHUT_WR));
    OK(read(server, text, 8));
    EQUAL(write(server, "pong", 4), 4);
    EQUAL(read(client, text, 8), 4);
}
