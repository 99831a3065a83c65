/* The same bytes each way by ipc_call, and one way by ipc_request. */

#include <xpc/ipc.h>

#define BYTES 4096

/* Gives `op` as the length of its reply. */
static long
handle(void *state, long op, void *message, size_t length)
{
    unsigned char *const bytes = message;
    if (length != BYTES)
        xpc_fail("the handler got %zu bytes", length);
    if (op)
        bytes[op - 1] = bytes[0] + 1;
    else if (bytes[BYTES - 1] != bytes[0])
        xpc_fail("the last byte did not arrive");
    return op;
}

IPC_SERVICE(server, NULL, handle);

int
main(void)
{
    static const struct
    {
        const char *name;
        long sent, reply;
    } ways[] = {{"both", -1, BYTES}, {"in", BYTES, 0}, {"out", 1, BYTES}};
    /* Outside ipc_buffer, so that xpc copies too. */
    static _Alignas(64) unsigned char message[BYTES];

    ipc_start();
    struct ipc_port *const port = ipc_connect("server", 0);
    for (int way = 0; way < 3; ++way) {
        const long sent = ways[way].sent, reply = ways[way].reply;
        for (int pass = 0; pass < 3; ++pass) {
            message[0] = message[BYTES - 1] = 10 * way + pass + 1;
            if (pass == 2)
                xpc_region_begin(ways[way].name, 1);
            const long result =
                sent < 0 ? ipc_call(port, reply, message, BYTES)
                         : ipc_request(port, reply, message, sent, BYTES);
            if (result != reply ||
                (reply && message[BYTES - 1] != message[0] + 1))
                xpc_fail("a wrong reply, going %s", ways[way].name);
        }
        xpc_region_end();
    }
    return 0;
}
