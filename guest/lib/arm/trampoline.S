/* Both ends of a call on AArch64. Arguments are x0-x2; x1 returns status. */

#include "layout.h"

#define XCALL(reg) .inst XPC_ARM_WORD(XPC_OP_XCALL, reg)
#define XRET .inst XPC_ARM_WORD(XPC_OP_XRET, 31)

.macro function name
    .globl \name
    .type \name, %function
    .balign 16
\name:
.endm

/* Every register that the call does not itself use, by stp or ldp. */
.macro context op
    \op x29, x30, [sp, #0]
    \op x27, x28, [sp, #16]
    \op x25, x26, [sp, #32]
    \op x23, x24, [sp, #48]
    \op x21, x22, [sp, #64]
    \op x19, x20, [sp, #80]
    \op x14, x18, [sp, #96]
    \op x12, x13, [sp, #112]
    \op x10, x11, [sp, #128]
    \op x8, x9, [sp, #144]
    \op x6, x7, [sp, #160]
    \op x4, x5, [sp, #176]
    \op d8, d9, [sp, #192]
    \op d10, d11, [sp, #208]
    \op d12, d13, [sp, #224]
    \op d14, d15, [sp, #240]
.endm

    .section xpc_trampoline, "ax"

function xpc_enter_full
    sub sp, sp, #256
    context stp
    XCALL(3)
    context ldp
    add sp, sp, #256
    ret

function xpc_enter_partial
    stp x29, x30, [sp, #-16]!
    XCALL(3)
    ldp x29, x30, [sp], #16
    cmn x1, #-XPC_EDEAD
    ccmn x1, #-XPC_ETIMEOUT, #4, ne
    b.eq xpc_context_lost
    ret

/* From the engine: x15 the call's id, x16 the caller, x17 the gate. */
function xpc_gate
    ldr x9, [x17, #GATE_CREDITS]
    cbnz x9, .Lfind_credit
.Lfind_context:
    ldp x9, x10, [x17, #GATE_LOCKS]
.Llock:
    ldaxr x11, [x9]
    cbnz x11, .Ltaken
    stxr w11, x15, [x9]
    cbnz w11, .Llock

    ldr x10, [x9, #LOCK_CONTEXT]
    ldp x11, x3, [x17, #GATE_FUNCTION]
    mov sp, x10
    str x16, [x10, #CONTEXT_CALLER]
    blr x11

    ldr x9, [sp, #CONTEXT_LOCK]
    mov x1, #XPC_OK
    stlr xzr, [x9]
    XRET

.Ltaken:
    add x9, x9, #XPC_LOCK_STRIDE
    cmp x9, x10
    b.lo .Llock
    ldr x9, [x17, #GATE_WAIT]
    cbz x9, .Lbusy
    mov x9, x0
    ldr x8, =XPC_SYS_BASE + XPC_SYS_YIELD
    svc #0
    mov x0, x9
    b .Lfind_context
.Lbusy:
    mov x1, #XPC_EBUSY
    b .Lrefuse

.Lfind_credit:
    ldr x10, [x9], #CREDIT_BYTES
    cbz x10, .Lno_credit
    cmp x10, x16
    b.ne .Lfind_credit
    sub x9, x9, #CREDIT_BYTES - CREDIT_CALLS
.Lspend:
    ldxr x10, [x9]
    subs x10, x10, #1
    b.lt .Lno_credit
    stxr w11, x10, [x9]
    cbnz w11, .Lspend
    b .Lfind_context
.Lno_credit:
    mov x1, #XPC_ENOCREDIT
.Lrefuse:
    mov x0, #0
    XRET
