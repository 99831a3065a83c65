#define XPC_LEAVE_PLACEMENT
#include "xpc/dipc.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

#include "core/internal.h"
#include "libc/locks.h"
#include "units/codoms/helpers.h"

dipc_handle
dom_default(void)
{
    return xpc_kernel(XPC_SYS_DOM_DEFAULT, 0, 0, 0, 0, 0);
}

dipc_handle
dom_create(void)
{
    return xpc_kernel(XPC_SYS_DOM_CREATE, 0, 0, 0, 0, 0);
}

dipc_handle
dom_copy(dipc_handle domain, unsigned permission)
{
    return xpc_kernel(XPC_SYS_DOM_COPY, domain, permission, 0, 0, 0);
}

int
dom_remap(dipc_handle to, dipc_handle from, const void *start, size_t size)
{
    return (int)xpc_kernel(XPC_SYS_DOM_REMAP, to, from, (long)start,
                           (long)size, 0);
}

static void *
map(dipc_handle domain, size_t size, int protection, int storage)
{
    void *const pages =
        mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    if (xpc_kernel(XPC_SYS_DOM_REMAP, domain, dom_default(), (long)pages,
                   (long)size, storage) == XPC_OK)
        return pages;
    munmap(pages, size);
    return NULL;
}

void *
dom_mmap(dipc_handle domain, size_t size, int protection)
{
    return map(domain, size, protection, 0);
}

struct codoms_slot *
dom_mmap_storage(dipc_handle domain, size_t size)
{
    return map(domain, size, PROT_READ | PROT_WRITE, 1);
}

dipc_handle
grant_create(dipc_handle source, dipc_handle target)
{
    return xpc_kernel(XPC_SYS_GRANT_CREATE, source, target, 0, 0, 0);
}

int
grant_revoke(dipc_handle grant)
{
    return (int)xpc_kernel(XPC_SYS_GRANT_REVOKE, grant, 0, 0, 0, 0);
}

dipc_handle
entry_register(dipc_handle domain, size_t count,
               const struct dipc_entry *entries)
{
    return xpc_kernel(XPC_SYS_ENTRY_REGISTER, domain, (long)count,
                      (long)entries, xpc_holder_offset(), 0);
}

dipc_handle
entry_request(dipc_handle entries, size_t count, struct dipc_entry *wanted)
{
    return xpc_kernel(XPC_SYS_ENTRY_REQUEST, entries, (long)count,
                      (long)wanted, 0, 0);
}

/* Under Linux it sleeps for as long as its visitor lives. Elsewhere it never
 * runs. */
static void *
lend_identity(void *unused)
{
    xpc_kernel(XPC_SYS_DIPC_GUEST, 0, 0, 0, 0, 0);
    if (xpc_retire_holder())
        pthread_detach(pthread_self());
    return NULL;
}

/*
 * The paper's management thread. A thread that enters this process for the
 * first time needs an id and thread-local storage here. So this makes a
 * thread, a guest, whose identity the visitor takes.
 */
static void *
manage(void *unused)
{
    for (int failed = 0;;) {
        pthread_t guest;
        if (xpc_ask(XPC_SYS_DIPC_MANAGE, failed, 0, 0) != XPC_OK)
            return NULL;
        failed = pthread_create(&guest, NULL, lend_identity, NULL);
    }
}

int
dipc_start_helper(void *(*body)(void *), void *argument)
{
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int failed = pthread_create(&thread, NULL, body, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failed ? XPC_ENOSPACE : XPC_OK;
}

int
dipc_start_manager(void)
{
    static int managed;
    if (__atomic_exchange_n(&managed, 1, __ATOMIC_RELAXED) ||
        dipc_start_helper(manage, NULL) == XPC_OK)
        return XPC_OK;
    managed = 0;
    return XPC_ENOSPACE;
}

int
dipc_error(void)
{
    return (int)xpc_kernel(XPC_SYS_DIPC_ERROR, 0, 0, 0, 0, 0);
}

/* The compiler keeps on the stack whatever this says is lost. */
XPC_TRAMPOLINE static long
call_and_keep_registers(dipc_function *proxy, long a0, long a1, long a2)
{
    const long value = ((long (*)(long, long, long))proxy)(a0, a1, a2);
    register long kept __asm__(XPC_M5_RESULT) = value;
    __asm__ volatile("" : "+r"(kept) : : XPC_KEPT_REGISTERS);
    return kept;
}

struct xpc_reply
dipc_invoke(dipc_function *proxy, long a0, long a1, long a2)
{
    const long value = call_and_keep_registers(proxy, a0, a1, a2);
    return (struct xpc_reply){value, value ? XPC_OK : dipc_error()};
}

struct xpc_reply
dipc_invoke_within(uint64_t cycles, dipc_function *proxy, long a0, long a1,
                   long a2)
{
    long refusal = cycles ? dipc_start_manager() : XPC_EINVAL;
    if (!refusal)
        refusal = xpc_ask(XPC_SYS_DIPC_TIMEOUT, (long)cycles, (long)proxy, 0);
    if (refusal)
        return (struct xpc_reply){0, refusal};
    const struct xpc_reply reply = dipc_invoke(proxy, a0, a1, a2);
    xpc_kernel(XPC_SYS_DIPC_TIMEOUT, 0, 0, 0, 0, 0);
    return reply;
}
