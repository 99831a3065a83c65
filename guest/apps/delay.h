/*
 * A port to a handler in this process, which spins on the way in and on the
 * way out. It has a mechanism's direct cost, and none of its footprint.
 */

#ifndef XPC_APPS_DELAY_H
#define XPC_APPS_DELAY_H

#include "app.h"

struct delayed
{
    struct ipc_port port;
    long (*handle)(void *state, long op, void *message, size_t length);
    void *state;
    uint64_t spins;
};

static inline __attribute__((always_inline)) void
spin(uint64_t turns)
{
#pragma nounroll
    for (; turns; --turns)
        __asm__ volatile("" : "+r"(turns));
}

XPC_TRAMPOLINE static long
delayed_call(struct ipc_port *port, long op, void *message, size_t length)
{
    const struct delayed *const self = (struct delayed *)port;
    spin(self->spins);
    const long result = self->handle(self->state, op, message, length);
    spin(self->spins);
    return result;
}

/* Simulated nanoseconds for some warm calls with no message. */
__attribute__((noinline)) static int64_t
time_empty_calls(struct ipc_port *port, long op)
{
    uint64_t start = 0;
#pragma nounroll
    for (int call = 0; call < 32; ++call) {
        if (call == 16)
            start = XPC_M5OP(XPC_M5_RPNS, 0, 0);
        ipc_call(port, op, NULL, 0);
    }
    return (int64_t)(XPC_M5OP(XPC_M5_RPNS, 0, 0) - start);
}

/* Make an empty `op` take as long on `delayed` as it does on `real`. */
static inline void
match_delay(struct delayed *delayed, struct ipc_port *real, long op)
{
    const int64_t probe = 128, wanted = time_empty_calls(real, op);
    delayed->spins = probe;
    const int64_t slower = time_empty_calls(&delayed->port, op);
    delayed->spins = 0;
    int64_t taken = time_empty_calls(&delayed->port, op);
    const int64_t per_probe = slower - taken;
    for (int round = 0; round < 3; ++round) {
        const int64_t spins =
            (int64_t)delayed->spins + (wanted - taken) * probe / per_probe;
        delayed->spins = spins > 0 ? spins : 0;
        taken = time_empty_calls(&delayed->port, op);
    }
}

#endif /* XPC_APPS_DELAY_H */
