#include "loopback.h"

#include "../app.h"

#define RING 32

struct ring
{
    size_t oldest, next;
    struct
    {
        _Alignas(64) char data[LOOPBACK_MTU];
        size_t length;
    } packets[RING];
};

static void *
loopback_setup(unsigned instance)
{
    return reserve_resident(sizeof(struct ring));
}

static long
loopback_handle(void *state, long op, void *message, size_t length)
{
    struct ring *const ring = state;
    if (op == LOOPBACK_TRANSMIT) {
        if (ring->next - ring->oldest == RING || length > LOOPBACK_MTU)
            return -1;
        const size_t at = ring->next++ % RING;
        memcpy(ring->packets[at].data, message, length);
        ring->packets[at].length = length;
        return 0;
    }
    if (ring->oldest == ring->next)
        return 0;
    const size_t at = ring->oldest++ % RING;
    length = least(length, ring->packets[at].length);
    memcpy(message, ring->packets[at].data, length);
    return (long)length;
}

IPC_SERVICE(loopback, loopback_setup, loopback_handle);
