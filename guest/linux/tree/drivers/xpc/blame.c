// SPDX-License-Identifier: GPL-2.0
/* A fault that a caller has brought about costs its call, and not its callee.
 */

#include "driver.h"

/* A page below counts too, for the last byte of an empty message. */
static bool
near(u64 address, u64 start, u64 size)
{
    return address + PAGE_SIZE - start < size + PAGE_SIZE;
}

static bool
holds_what_was_passed(const struct xpc_thread *thread)
{
    const struct xpc_record *record =
        __va(thread->regs[XPC_REG_LINK] - XPC_LINK_BYTES);

    return xpc_active_relay(thread).virt ==
           record->relay.virt + record->mask_offset;
}

static bool
has_missed_segment(const struct xpc_process *process)
{
    u64 word = 0;

    access_remote_vm(process->mm, process->missed_segment, &word, sizeof(word),
                     0);
    return word;
}

bool
xpc_blames_caller(struct xpc_thread *thread, const struct xpc_fault *fault)
{
    bool access =
        fault->cause == XPC_FAULT_LOAD || fault->cause == XPC_FAULT_STORE;

    if (!xpc_in_call(thread))
        return false;
    /* A trampoline need not reset these modes, as we step in when they trap.
     */
    if (fault->cause == XPC_FAULT_ARITHMETIC)
        return fault->detail == XPC_FLOATING;
    if (fault->cause == XPC_FAULT_ILLEGAL)
        return xpc_arch_stepping(current_pt_regs());
    if (xpc_bridged(thread))
        return access && sky_past_buffer(fault->detail);
    if (!holds_what_was_passed(thread))
        return false;
    if (!access)
        return fault->cause == XPC_FAULT_INVALID_MASK;
    return near(fault->detail, XPC_RELAY_WINDOW, XPC_RELAY_WINDOW_BYTES) ||
           (!xpc_active_relay(thread).virt &&
            near(fault->detail, 0, XPC_RELAY_MAX) &&
            has_missed_segment(thread->in));
}
