/* The same function, called directly, in a domain of this process, and in
 * another process. */

#include "bench.h"
#include "xpc/annotations.h"

typedef long function(long);

DIPC_DOMAIN(inner);

DIPC_CODE(inner) static long inner_next(long number)
{
    return number + 1;
}

static long
next(long number)
{
    return number + 1;
}

static struct dipc_entry
entry_for(function *address)
{
    const int high = xpc_param_is("mechanism", "dipc-high");
    return (struct dipc_entry){(dipc_function *)address,
                               {.inputs = 1, .outputs = 1},
                               high ? DIPC_HIGH : DIPC_LOW};
}

static void
offer(const char *name, dipc_handle domain, function *address)
{
    const struct dipc_entry entry = entry_for(address);
    if (dipc_publish(name, entry_register(domain, 1, &entry), DIPC_ANYONE) !=
        XPC_OK)
        xpc_fail("cannot publish %s", name);
}

static function *
proxy_to(const char *name)
{
    struct dipc_entry entry = entry_for(NULL);
    if (dipc_import(name, dom_default(), 1, &entry) < 0)
        xpc_fail("cannot import %s", name);
    return (function *)entry.address;
}

/* The service is only a way to get a second process. */
static void *
offer_across(unsigned instance)
{
    offer("across", dom_default(), next);
    return NULL;
}

IPC_SERVICE(other, offer_across, echo);

__attribute__((noinline)) static void
measure(const char *name, function *callee)
{
    const uint64_t iterations = xpc_param("iterations", 500);
    long calls = 0;
    __asm__ volatile("" : "+r"(callee));
    XPC_MEASURE(name, iterations, calls = callee(calls));
    if ((uint64_t)calls != iterations + xpc_warmup_for(iterations))
        xpc_fail("wrong reply in %s", name);
}

int
main(void)
{
    ipc_start();
    offer("within", DIPC_HANDLE(inner), inner_next);
    measure("plain", next);
    measure("within", proxy_to("within"));
    measure("across", proxy_to("across"));
    return 0;
}
