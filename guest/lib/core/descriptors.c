#include "core/descriptors.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

union one_file
{
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
};

long
xpc_send_file(int socket, long number, int file)
{
    union one_file control = {{.cmsg_len = CMSG_LEN(sizeof(file)),
                               .cmsg_level = SOL_SOCKET,
                               .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &file, sizeof(file));
    const struct msghdr message = {
        .msg_iov = &(struct iovec){&number, sizeof(number)},
        .msg_iovlen = 1,
        .msg_control = &control,
        .msg_controllen = file < 0 ? 0 : sizeof(control)};
    return sendmsg(socket, &message, MSG_NOSIGNAL);
}

long
xpc_receive_file(int socket, long *number, int *file)
{
    union one_file control = {0};
    struct msghdr message = {.msg_iov =
                                 &(struct iovec){number, sizeof(*number)},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof(control)};
    long got;
    do
        got = recvmsg(socket, &message, MSG_WAITALL | MSG_CMSG_CLOEXEC);
    while (got < 0 && errno == EINTR);
    *file = -1;
    if (control.header.cmsg_type == SCM_RIGHTS)
        memcpy(file, CMSG_DATA(&control.header), sizeof(*file));
    return got;
}
