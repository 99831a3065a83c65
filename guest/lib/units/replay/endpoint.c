#include "units/replay/endpoint.h"

#include <pthread.h>

#define MAX_ENDPOINTS 1024

_Thread_local struct buffer *endpoint_buffers;

char *
endpoint_share(long endpoint, size_t room)
{
    if (!endpoint_buffers)
        endpoint_buffers =
            ipc_allocate(MAX_ENDPOINTS * sizeof(*endpoint_buffers));
    const size_t size = ipc_carrier_bytes(room);
    char *const base = (char *)ipc_checked(
        xpc_kernel(XPC_SYS_SHARE, endpoint, (long)size, 0, 0, 0),
        "share memory");
    endpoint_buffers[endpoint] = (struct buffer){base, size};
    return base;
}

/* A thread for each core, so that no caller waits for another. */
void
endpoint_serve(const char *name, const struct ipc_server *server,
               void *(*receive)(void *receiver))
{
    const long threads = (long)xpc_param("cores", 1);
    struct receiver each = {
        server,
        ipc_checked(xpc_kernel(XPC_SYS_ENDPOINT, (long)name, threads, 0, 0, 0),
                    "serve")};
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, XPC_STACK_BYTES);
    for (long i = 1; i < threads; ++i) {
        if (pthread_create(&thread, &attributes, receive, &each))
            xpc_fail("ipc: cannot start a server thread");
    }
    receive(&each);
}

struct ipc_port *
endpoint_connect(const char *name, struct ipc_port functions)
{
    const long endpoint = ipc_checked(
        xpc_kernel(XPC_SYS_ENDPOINT, (long)name, 0, 0, 0, 0), "connect");
    if (endpoint >= MAX_ENDPOINTS)
        xpc_fail("ipc: over %d servers", MAX_ENDPOINTS);
    struct port *const port = ipc_allocate(sizeof(*port));
    *port = (struct port){functions, endpoint};
    return &port->base;
}
