/*
 * The dIPC paper's 7.3. An iteration is one way of a ping-pong: post a
 * receive, send, and poll until the message has come. Each of those is a call
 * of the driver, which alone has the card's queues. No call carries the
 * message.
 */

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/ioctl.h>

#include "app.h"
#include "mem/xpc_engine/devices/queue_pair.h"

#define INBOX (QP_REGION_BYTES / 2)
#define LONGEST_PAUSE 256

static int card, in_kernel;
static struct ipc_port *driver;

static void *
map_card(size_t size, size_t offset)
{
    card = open("/dev/" QP_DEVICE, O_RDWR);
    void *const memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED,
                              card, (off_t)offset);
    if (memory == MAP_FAILED)
        xpc_fail("netpipe: this machine has no /dev/" QP_DEVICE);
    return memory;
}

static void *
driver_setup(unsigned instance)
{
    return xpc_param_is("mechanism", "ioctl")
               ? NULL
               : map_card(sizeof(struct qp_queues),
                          offsetof(struct qp_memory, queues));
}

static long
driver_handle(void *queues, long operation, void *message, size_t length)
{
    return qp_operate(queues, operation);
}

IPC_SERVICE(driver, driver_setup, driver_handle);

static inline long
ask(long verb, long offset, long length)
{
    const long operation = qp_operation(verb, offset, length);
    if (!in_kernel)
        return ipc_call(driver, operation, NULL, 0);
    const long answer = ioctl(card, QP_IOCTL, operation);
    return answer < 0 ? -errno : answer;
}

/*
 * A real network's jitter has a message arrive anywhere between two polls.
 * Here that would be at the same point each time, so a pause of its own length
 * comes before the first.
 */
static inline void
pause_at_random(uint64_t turn)
{
    for (uint64_t left = scramble(turn) % LONGEST_PAUSE; left; --left)
        __asm__ volatile("");
}

static inline void
one_way(volatile char *region, long size, uint64_t turn)
{
    region[0] = region[size - 1] = (char)turn;
    if (ask(QP_POST_RECEIVE, INBOX, size) != XPC_OK ||
        ask(QP_POST_SEND, 0, size) != XPC_OK)
        xpc_fail("netpipe: the driver has refused a message");
    pause_at_random(turn);
    long got;
    while ((got = ask(QP_POLL, 0, 0)) == XPC_EBUSY)
        continue;
    if (got != size || region[INBOX] != (char)turn ||
        region[INBOX + size - 1] != (char)turn)
        xpc_fail("netpipe: message %lu came wrong", (unsigned long)turn);
}

int
main(void)
{
    ipc_start();
    /* As in the paper, the driver does not trust the program, which trusts it.
     */
    ipc_trust_peers();
    in_kernel = xpc_param_is("mechanism", "ioctl");
    driver = in_kernel ? NULL : ipc_connect("driver", 0);
    char *const region = map_card(QP_REGION_BYTES, 0);
    const long size = (long)xpc_param("size", 1);
    fill(region, size, size);
    uint64_t turn = 0;
    XPC_MEASURE("netpipe", xpc_param("iterations", 1),
                one_way(region, size, ++turn));
    print_digest("netpipe", hash_bytes(0, region + INBOX, size));
    return 0;
}
