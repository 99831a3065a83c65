/*
 * Sun RPC by libtirpc, over a Unix socket and with no authentication. Both
 * procedures take {hyper op; unsigned room; opaque message<>} and return
 * {hyper result; opaque message<>}.
 */

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <rpc/rpc.h>

#include "units/linux-ipc/channel.h"

#define PROGRAM 0x20585043 /* in the range that is left to users */
#define VERSION 1
#define PATIENCE_SECONDS 1000000

enum procedure
{
    IPC_CALL = 1,
    IPC_REQUEST
};

struct body
{
    int64_t word;
    char *message;
    u_int bytes, room;
};

static const struct ipc_server *served;
static _Thread_local struct room own;

static bool_t
xdr_message(XDR *xdr, struct body *body)
{
    return xdr_u_int(xdr, &body->bytes) && body->bytes <= body->room &&
           xdr_opaque(xdr, body->message, body->bytes);
}

static bool_t
xdr_arguments(XDR *xdr, struct body *body)
{
    if (!xdr_int64_t(xdr, &body->word) || !xdr_u_int(xdr, &body->room))
        return FALSE;
    if (xdr->x_op == XDR_DECODE)
        body->message = room_for(&own, body->room, 0);
    return xdr_message(xdr, body);
}

static bool_t
xdr_result(XDR *xdr, struct body *body)
{
    return xdr_int64_t(xdr, &body->word) && xdr_message(xdr, body);
}

XPC_TRAMPOLINE static long
exchange(struct ipc_port *port, long op, void *message, size_t sent,
         size_t room, enum procedure procedure)
{
    CLIENT *const client = channel_end(port);
    struct body body = {op, message, sent, room};
    const enum clnt_stat status = clnt_call(
        client, procedure, (xdrproc_t)xdr_arguments, &body,
        (xdrproc_t)xdr_result, &body, (struct timeval){PATIENCE_SECONDS});
    if (status == RPC_CANTRECV || status == RPC_CANTSEND)
        ipc_call_failed(XPC_EDEAD);
    if (status != RPC_SUCCESS)
        xpc_fail("rpc: %s", clnt_sperrno(status));
    return body.word;
}

XPC_TRAMPOLINE static long
call(struct ipc_port *port, long op, void *message, size_t length)
{
    return exchange(port, op, message, length, length, IPC_CALL);
}

XPC_TRAMPOLINE static long
request(struct ipc_port *port, long op, void *message, size_t sent,
        size_t room)
{
    return exchange(port, op, message, sent, room, IPC_REQUEST);
}

XPC_TRAMPOLINE static void
dispatch(struct svc_req *asked, SVCXPRT *transport)
{
    struct body body = {0};
    if (asked->rq_proc != IPC_CALL && asked->rq_proc != IPC_REQUEST)
        return svcerr_noproc(transport);
    if (!svc_getargs(transport, (xdrproc_t)xdr_arguments, &body))
        return svcerr_decode(transport);
    body.word = served->service->handle(served->state, body.word, body.message,
                                        body.room);
    body.bytes = asked->rq_proc == IPC_CALL
                     ? body.room
                     : ipc_reply_bytes(body.word, body.room);
    svc_sendreply(transport, (xdrproc_t)xdr_result, &body);
}

/* svc_run's loop, for the one connection that this thread has. */
static void
answer(int socket, const struct ipc_server *server)
{
    struct pollfd waiting = {socket, POLLIN};
    SVCXPRT *const transport = svc_fd_create(socket, 0, 0);
    if (!transport || !svc_reg(transport, PROGRAM, VERSION, dispatch, NULL))
        xpc_fail("rpc: cannot serve a connection");
    while (poll(&waiting, 1, -1) < 0 || waiting.revents == POLLIN)
        svc_getreq_common(socket);
    xprt_unregister(transport);
    ipc_release(own.base);
}

static void *
open_client(int socket, const char *name)
{
    struct sockaddr_storage address = {AF_UNIX};
    const struct netbuf server = {sizeof(address), sizeof(address), &address};
    CLIENT *const client =
        clnt_vc_create(socket, &server, PROGRAM, VERSION, 0, 0);
    if (!client)
        xpc_fail("rpc: cannot connect to %s", name);
    return client;
}

static void
serve(const char *name, const struct ipc_server *server)
{
    served = server;
    channel_serve(name, server, answer);
}

static struct ipc_port *
connect_to(const char *name, const struct ipc_server *local)
{
    return channel_connect(name, (struct ipc_port){call, request},
                           open_client);
}

IPC_MECHANISM(rpc, "rpc", serve, connect_to, ipc_private_buffer);
XPC_TIMED(call, request);
