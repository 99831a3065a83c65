/* What the benchmarks share: a message, its echo, and the check of both. */

#ifndef XPC_BENCH_H
#define XPC_BENCH_H

#include "xpc/ipc.h"

/*
 * A client stamps the message with the call's number. Each server on the way
 * adds one to what it reads, and to the number that it returns.
 */
struct exchange
{
    unsigned char *message;
    size_t length;
    int whole;
    long number;
};

static inline struct exchange
new_exchange(void)
{
    const size_t length = xpc_param("size", 0);
    return (struct exchange){ipc_buffer(length), length,
                             xpc_param_is("bench.touch", "all"), 0};
}

#define EACH_BYTE UINT64_C(0x0101010101010101)

/*
 * Stamps stay below 128 and chains below 128 deep, so bytes never carry.
 * Unless `whole` is set, each of these touches only the last byte.
 */
XPC_TRANSFER static void
stamp(volatile unsigned char *message, size_t length, int whole,
      unsigned char value)
{
    size_t left = length - 1;
    message[left] = value;
    if (!whole)
        return;
    for (; left >= 8; left -= 8, message += 8)
        *(volatile uint64_t *)message = value * EACH_BYTE;
    while (left)
        message[--left] = value;
}

XPC_TRANSFER static void
increment(volatile unsigned char *message, size_t length, int whole)
{
    size_t left = length - 1;
    message[left] += 1;
    if (!whole)
        return;
    for (; left >= 8; left -= 8, message += 8)
        *(volatile uint64_t *)message += EACH_BYTE;
    while (left)
        message[--left] += 1;
}

XPC_TRANSFER static uint64_t
differences(const volatile unsigned char *message, size_t length, int whole,
            unsigned char value)
{
    size_t left = length - 1;
    uint64_t wrong = message[left] ^ value;
    if (!whole)
        return wrong;
    for (; left >= 8; left -= 8, message += 8)
        wrong |= *(const volatile uint64_t *)message ^ value * EACH_BYTE;
    while (left)
        wrong |= message[--left] ^ value;
    return wrong;
}

static inline void
prepare(struct exchange *x)
{
    ++x->number;
    if (x->length)
        stamp(x->message, x->length, x->whole, x->number & 127);
}

static inline void
verify(const struct exchange *x, long reply, long hops)
{
    if (reply != x->number + hops ||
        (x->length && differences(x->message, x->length, x->whole,
                                  (x->number & 127) + hops))) {
        xpc_fail("wrong reply to call %ld", x->number);
    }
}

static inline void
round_trip(struct ipc_port *port, struct exchange *x, long hops)
{
    prepare(x);
    verify(x, ipc_call(port, x->number, x->message, x->length), hops);
}

/* An echo server's state is only whether it touches the whole message. */
static inline void *
echo_setup(unsigned instance)
{
    return (void *)(long)xpc_param_is("bench.touch", "all");
}

static inline long
echo(void *whole, long number, void *message, size_t length)
{
    if (length)
        increment(message, length, whole != NULL);
    return number + 1;
}

#endif /* XPC_BENCH_H */
