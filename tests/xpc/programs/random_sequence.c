// Carries out steps.h, from random_model.py, and compares each outcome.

#include "../conformance/case.h"

#define PROCESSES 3
#define SEGMENTS (2 * PROCESSES)

enum action
{
    Call,
    Return,
    Prefetch,
    Swap,
    Mask,
    Load,
    Store,
    Grant,
    Revoke
};

struct step
{
    enum action action;
    long a, b, c;
    /* The outcome, and then the state. Segment -1 is none. */
    long cause, value;
    int process, segment;
    long offset, length, mask_offset, mask_length;
};

static const struct step steps[] = {
#include "steps.h"
};
#define STEPS (long)(sizeof(steps) / sizeof(steps[0]))

static const char *const names[] = {"0", "1", "2"};
static int ids[PROCESSES];
static long bases[SEGMENTS];

static void
check_state(long at)
{
    const struct step *const s = &steps[at];
    const long base = s->segment < 0 ? 0 : bases[s->segment] + s->offset;
    if (this_process() != s->process || (long)xpc_relay_base() != base ||
        (long)xpc_relay_size() != s->length ||
        (long)XPC_READ(XPC_REG_MASK_OFFSET) != s->mask_offset ||
        (long)XPC_READ(XPC_REG_MASK_LENGTH) != s->mask_length) {
        xpc_fail("random_sequence.c: wrong state after step %ld", at);
    }
}

static void
try_probe(long at, unsigned number, long operand, long aux)
{
    const struct step *const s = &steps[at];
    const struct attempt a = attempt(probe(number), operand, aux);
    const int right =
        s->cause ? a.fault.pc == (uintptr_t)probe(number) + PROBE_OFFSET
                 : number != LOAD || a.result == s->value;
    if ((long)a.fault.cause != s->cause || !right)
        xpc_fail("random_sequence.c: wrong outcome of step %ld", at);
}

/* Runs from a step up to a return that succeeds, and gives that one's place.
 */
static long
run(long at)
{
    for (; at < STEPS; check_state(at++)) {
        const struct step *const s = &steps[at];
        switch (s->action) {
        case Call:
            if (s->cause)
                try_probe(at, XPC_OP_XCALL, ids[s->a], 0);
            else
                at = call(ids[s->a], at);
            break;
        case Return:
            if (!s->cause)
                return at;
            try_probe(at, XPC_OP_XRET, 0, 0);
            break;
        case Prefetch: xpc_prefetch(ids[s->a]); break;
        case Swap: try_probe(at, XPC_OP_SWAPSEG, s->a, 0); break;
        case Mask: try_probe(at, XPC_OP_SEGMASK, s->a, s->b); break;
        case Load: try_probe(at, LOAD, bases[s->a] + s->b, 0); break;
        case Store: try_probe(at, STORE, bases[s->a] + s->b, s->c); break;
        case Grant:
        case Revoke:
            CHECK_EQ(
                (s->action == Grant ? xpc_grant : xpc_revoke)(
                    xpc_main_thread(s->a), ids[s->process], XPC_RIGHT_CALL),
                XPC_OK);
            break;
        }
    }
    return at;
}

HANDLER(go_on)
{
    check_state(a0);
    return run(a0 + 1);
}

/* With a0 set, learn a segment's address; else tell it. */
HANDLER(share)
{
    return a0 ? bases[a1] = a0 : bases[a1];
}

static void
prepare(int number)
{
    for (int slot = 0; slot < 2; ++slot)
        bases[2 * number + slot] = (long)segment(SEGMENT_BYTES, slot);
    const int id = entry(go_on);
    if (number > 0)
        xpc_grant(xpc_main_thread(number - 1), id, XPC_RIGHT_CALL);
    xpc_publish_private(names[number], id);
    for (int other = 0; other < PROCESSES; ++other)
        ids[other] = xpc_lookup(names[other]);
}

static void
server(int number)
{
    prepare(number);
    serve(number == 1 ? "share 1" : "share 2", share);
}

static void
client(void)
{
    prepare(0);
    const int sharers[] = {acquire("share 1"), acquire("share 2")};
    for (int n = 0; n < SEGMENTS; ++n) {
        if (n >= 2)
            bases[n] = xpc_invoke(sharers[n / 2 - 1], 0, n, 0).value;
        xpc_invoke(sharers[0], bases[n], n, 0);
        xpc_invoke(sharers[1], bases[n], n, 0);
    }
    CHECK_EQ(run(0), STEPS);
}
