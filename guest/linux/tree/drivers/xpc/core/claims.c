// SPDX-License-Identifier: GPL-2.0

#include "core/claims.h"

struct claim
{
    u64 next, lock, alias;
};

static bool
fetch(struct xpc_process *process, u64 address, void *to, int size)
{
    return address && xpc_owns(process, address, size) &&
           access_remote_vm(process->mm, address, to, size, 0) == size;
}

void
xpc_abandon_claims(struct xpc_process *process, u64 first)
{
    struct claim claim = {.next = first};
    u32 seen, abandoned = XPC_LOCK_ABANDONED;
    int i;

    for (i = 0; i < XPC_CLAIMS_MAX &&
                fetch(process, claim.next, &claim, sizeof(claim));
         i++) {
        if (fetch(process, claim.lock, &seen, sizeof(seen)) && seen &&
            (seen & ~XPC_LOCK_WAITERS) == claim.alias)
            access_remote_vm(process->mm, claim.lock, &abandoned,
                             sizeof(abandoned), FOLL_WRITE);
    }
}
