/* An iteration sends a burst, a buffer at a time, and receives it likewise. */

#include "app.h"
#include "servers/network.h"

#define BURST_BYTES 16384

static struct ipc_port *port;
static char *sent, *received;
static size_t size;
static uint64_t bursts, digest;

static void
move_burst(void)
{
    fill(sent, BURST_BYTES, ++bursts);
    XPC_PHASE("tcp");
    for (size_t done = 0, part; done < BURST_BYTES; done += part) {
        part = least(size, BURST_BYTES - done);
        const long error =
            ipc_request(port, NETWORK_SEND, sent + done, part, part);
        if (error)
            xpc_fail("tcp: sending gave lwIP's error %ld", error);
    }
    for (size_t done = 0; done < BURST_BYTES;) {
        const long got = ipc_request(port, NETWORK_RECEIVE, received + done, 0,
                                     least(size, BURST_BYTES - done));
        if (got <= 0)
            xpc_fail("tcp: the connection has stalled");
        done += got;
    }
    XPC_PHASE("");
    if (!is_filled(received, BURST_BYTES, bursts))
        xpc_fail("tcp: wrong data in burst %lu", (unsigned long)bursts);
    digest = hash_bytes(digest, received, BURST_BYTES);
}

int
main(void)
{
    ipc_start();
    port = ipc_connect("network", 0);
    size = xpc_param("size", 1024);
    sent = ipc_buffer((size_t)2 * BURST_BYTES);
    received = sent + BURST_BYTES;
    if (ipc_call(port, NETWORK_CONNECT, NULL, 0) != 0)
        xpc_fail("tcp: cannot connect");
    REPEAT(xpc_param("iterations", 1), move_burst());
    print_digest("tcp", digest);
    return 0;
}
