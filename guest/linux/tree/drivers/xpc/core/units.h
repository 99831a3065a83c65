/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The core's only way to the units. Their tables are constants, so the
 * compiler makes each use a direct call, inline code, or nothing.
 */
#ifndef XPC_DRIVER_CORE_UNITS_H
#define XPC_DRIVER_CORE_UNITS_H

#include "units/hooks.h"

#define XPC_TABLE(name) &name##_hooks,
static const struct xpc_unit *const xpc_units[] = {XPC_UNITS(XPC_TABLE)};

#define XPC_HAS(name, hook) (name##_hooks.present && name##_hooks.hook)
#define XPC_TELL(name, hook, ...) \
    if (XPC_HAS(name, hook))      \
        name##_hooks.hook(__VA_ARGS__);
#define XPC_ASK(name, hook, ...) \
    (XPC_HAS(name, hook) ? name##_hooks.hook(__VA_ARGS__) : 0) ?:
#define XPC_ASK_IF_OWN(name, hook, thread, ...)    \
    XPC_UNIT_##name != 0 && XPC_HAS(name, hook) && \
            (thread)->unit == XPC_UNIT_##name      \
        ? name##_hooks.hook(thread, ##__VA_ARGS__) \
        :

#define xpc_tell_all(hook, ...)                  \
    do {                                         \
        XPC_UNITS(XPC_TELL, hook, ##__VA_ARGS__) \
    } while (0)
/* The first answer that is not 0. */
#define xpc_ask_all(hook, ...) (XPC_UNITS(XPC_ASK, hook, ##__VA_ARGS__) 0)
#define xpc_ask_own(hook, thread, ...)                                   \
    (XPC_UNITS(XPC_ASK_IF_OWN, hook, thread, ##__VA_ARGS__) xpc_units[0] \
         ->hook(thread, ##__VA_ARGS__))

static inline bool
xpc_in_call(const struct xpc_thread *thread)
{
    return xpc_ask_own(in_call, thread);
}

static inline struct xpc_level
xpc_level_of(const struct xpc_thread *thread)
{
    return (struct xpc_level){xpc_ask_own(depth, thread), thread->in};
}

static inline void
xpc_unwind(struct xpc_thread *thread, long status, u64 depth)
{
    xpc_ask_own(unwind, thread, status, depth);
}

#endif /* XPC_DRIVER_CORE_UNITS_H */
