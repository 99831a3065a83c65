/* SPDX-License-Identifier: GPL-2.0 */
/* What XPC keeps in each process and thread. */
#ifndef XPC_DRIVER_XPC_STATE_H
#define XPC_DRIVER_XPC_STATE_H

#include <linux/types.h>

struct xpc_process_state
{
    /* Its seg-list, once one of its threads has used the engine. */
    struct xpc_slot *slots;
    struct xpc_runtime *main;
    struct list_head runtimes, lock_words;
    /* The word that is set once it has looked for a segment and found none. */
    u64 missed_segment;
    bool has_ashmem;
};

struct xpc_thread_state
{
    struct xpc_runtime *own;
};

#endif /* XPC_DRIVER_XPC_STATE_H */
