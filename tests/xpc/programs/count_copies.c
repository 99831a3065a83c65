/*
 * Prints the bytes that libxpc copies for each kind of message, in the client
 * and in the server. With the argument "spawn" it starts its own servers.
 */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <xpc/ipc.h>

#define TELL (-1)
#define LARGEST 5000

static long copied;

/* In place of libxpc's. */
void
ipc_copy(char *to, const char *from, size_t length)
{
    copied += (long)length;
    memcpy(to, from, length);
}

/* It replies with `op` bytes, of which it changes the last. */
static long
work(void *state, long op, void *message, size_t length)
{
    if (op == TELL)
        return copied;
    if (op)
        ((char *)message)[op - 1] = (char)~*(char *)message;
    return op;
}

static void *
connect_onward(unsigned instance)
{
    return ipc_connect("worker", 0);
}

static long
relay(void *port, long op, void *message, size_t length)
{
    return op == TELL ? copied : ipc_call(port, op, message, length);
}

IPC_SERVICE(worker, NULL, work);
IPC_SERVICE(relay, connect_onward, relay);

/* With nothing `sent`, it is a call. */
static void
count(const char *kind, struct ipc_port *port, char *message, long room,
      long sent, long back)
{
    const long theirs = ipc_call(port, TELL, NULL, 0), ours = copied;
    memset(message, 1, room);
    const long result = sent ? ipc_request(port, back, message, sent, room)
                             : ipc_call(port, back, message, room);
    if (result != back || (back && message[back - 1] != (char)~1))
        xpc_fail("a wrong reply to %s of %ld bytes", kind, room);
    const long client = copied - ours;
    printf("%s %ld %ld %ld\n", kind, room, client,
           ipc_call(port, TELL, NULL, 0) - theirs);
}

int
main(int argc, char **argv)
{
    for (char number[] = "0"; argc > 1 && *number < '2'; ++*number) {
        if (fork() == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            setenv("xpc:server", number, 1);
            break;
        }
    }
    ipc_start();
    struct ipc_port *const worker = ipc_connect("worker", 0);
    struct ipc_port *const through = ipc_connect("relay", 0);
    char *const buffer = ipc_buffer(LARGEST + 3);
    static char elsewhere[LARGEST];
    static const long sizes[] = {8, 32, 33, 120, 121, LARGEST};
    for (size_t i = 0; i < sizeof(sizes) / sizeof(*sizes); ++i) {
        const long size = sizes[i];
        count("buffer", worker, buffer + 3, size, 0, size);
        count("elsewhere", worker, elsewhere, size, 0, size);
        count("request", worker, buffer, size, 3, 5);
        count("relayed", through, buffer, size, 0, size);
    }
    return 0;
}
