/*
 * Loads the libraries of `xpc cc --domain`. The program may write each of
 * them. They and the program may read their shared C library, which may do
 * nothing.
 */

#include <sys/mman.h>

#include "xpc/measure.h"
#include "xpc/stub_parts.h"

DIPC_BOUNDS(libc);
static struct dipc_domain shared = DIPC_BOUNDED(libc);

static long
checked(long result, const struct dipc_domain *domain)
{
    if (result < 0)
        xpc_fail("dipc: cannot load the domain %s: %s", domain->name,
                 xpc_strerror(result));
    return result;
}

static void
permit(dipc_handle from, const struct dipc_domain *to, unsigned permission)
{
    checked(grant_create(from, checked(dom_copy(to->handle, permission), to)),
            to);
}

/* The program's grant comes first, since it reads its table of addresses. */
static void
load(struct dipc_domain *domain, unsigned permission)
{
    const dipc_handle program = checked(dom_default(), domain);
    domain->handle = checked(dom_create(), domain);
    permit(program, domain, permission);
    checked(dom_remap(domain->handle, program, domain->code,
                      domain->code_end - domain->code),
            domain);
    if (domain->data != domain->data_end)
        checked(dom_remap(domain->handle, program, domain->data,
                          domain->data_end - domain->data),
                domain);
}

void
dipc_bind_library(struct dipc_library *library, size_t count,
                  struct dipc_entry *entries)
{
    struct dipc_domain *const domain = &library->domain;
    if (!shared.handle) {
        if (mprotect((void *)shared.data, shared.data_end - shared.data,
                     PROT_READ) != 0)
            checked(XPC_EPERM, &shared);
        load(&shared, CODOMS_READ);
    }
    if (!domain->handle) {
        load(domain, CODOMS_WRITE);
        permit(domain->handle, &shared, CODOMS_READ);
    }
    for (size_t some; count; count -= some, entries += some) {
        some = count < DIPC_ENTRIES_MAX ? count : DIPC_ENTRIES_MAX;
        const dipc_handle offered =
            checked(entry_register(domain->handle, some, entries), domain);
        const dipc_handle proxies =
            checked(entry_request(offered, some, entries), domain);
        checked(grant_create(dom_default(), proxies), domain);
    }
}
