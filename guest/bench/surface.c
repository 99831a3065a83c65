/*
 * The XPC paper's Figure 9. A compositor renders a surface, and sends it to
 * the window manager, which reads every pixel as it draws it on the screen.
 */

#include <stdlib.h>

#include "bench.h"
#include "xpc/binder.h"

#define DRAW 1

/* Two pixels at a time. Both return a sum of what they wrote. */
__attribute__((noinline)) static uint64_t
render(volatile uint64_t *surface, size_t words, uint64_t frame)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < words; ++i) {
        surface[i] = frame + i;
        sum += frame + i;
    }
    return sum;
}

__attribute__((noinline)) static uint64_t
draw(volatile uint64_t *screen, const uint64_t *surface, size_t words)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < words; ++i) {
        const uint64_t pixels = surface[i];
        screen[i] = pixels;
        sum += pixels;
    }
    return sum;
}

static int
manage_windows(uint32_t code, struct parcel *data, struct parcel *reply)
{
    static uint64_t *screen;
    static size_t screen_bytes;
    const size_t bytes = parcel_read_int64(data);
    if (code != DRAW || (data->shared && data->shared_size < bytes))
        return -1;
    if (bytes > screen_bytes) {
        free(screen);
        screen = malloc(bytes);
        screen_bytes = bytes;
        if (!screen)
            xpc_fail("no memory");
    }
    const uint64_t *const surface =
        data->shared ? data->shared : parcel_read_in_place(data, bytes);
    parcel_write_int64(
        reply, (int64_t)draw(screen, surface, bytes / sizeof(*screen)));
    return 0;
}

BINDER_SERVICE(windows, manage_windows);

static inline void
compose(struct binder *windows, struct parcel *data, size_t bytes,
        uint64_t frame)
{
    parcel_write_int64(data, (int64_t)bytes);
    uint64_t *const surface =
        data->shared ? data->shared : parcel_write_in_place(data, bytes);
    const uint64_t sum = render(surface, bytes / sizeof(*surface), frame);
    struct parcel reply;
    if (binder_transact(windows, DRAW, data, &reply) != 0 ||
        (uint64_t)parcel_read_int64(&reply) != sum)
        xpc_fail("frame %lu was drawn wrong", (unsigned long)frame);
}

int
main(void)
{
    ipc_start();
    struct binder *const windows = binder_get_service("windows");
    const size_t bytes = xpc_param("size", 0);
    if (bytes % sizeof(uint64_t))
        xpc_fail("surface: the size must be a multiple of 8 bytes");
    const size_t shared = xpc_param_is("bench.surface", "shared") ? bytes : 0;
    struct parcel *const data = parcel_obtain(sizeof(int64_t) + bytes - shared,
                                              sizeof(int64_t), shared);
    uint64_t frame = 0;
    XPC_MEASURE("surface", xpc_param("iterations", 10),
                compose(windows, data, bytes, ++frame));
    return 0;
}
