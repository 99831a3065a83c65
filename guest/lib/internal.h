#ifndef XPC_LIB_INTERNAL_H
#define XPC_LIB_INTERNAL_H

#include "xpc/measure.h"
#include "xpc/xpc.h"

/* Make the kernel call XPC_SYS_... */
long xpc_kernel(unsigned call, long a0, long a1, long a2, long a3, long a4);

/* Tell the kernel of this process and its marks. Any kernel call does it. */
void xpc_declare_marks(void);

/* In a server: write out stdio's buffers when the run ends. */
void xpc_flush_at_end(void);

/* The trampolines: the caller's, and then the callee's. */
typedef struct xpc_reply xpc_enter_function(long a0, long a1, long a2,
                                            long id);
xpc_enter_function xpc_enter_full, xpc_enter_partial;
void xpc_gate_full(void), xpc_gate_partial(void);

/* Where xpc_enter_partial goes when the kernel has unwound its call. */
__attribute__((noreturn)) void xpc_context_lost(void);

/* The one that the parameter xpc.context asks for. */
extern xpc_enter_function *xpc_enter;

#endif /* XPC_LIB_INTERNAL_H */
