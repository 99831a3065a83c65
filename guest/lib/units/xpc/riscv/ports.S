/*
 * Both ends of a call of <xpc/ipc.h>, on RISC-V. A port's own functions make
 * the xcall, and the gate calls the service's handler.
 */

#include "units/xpc/riscv/macros.s"

.macro low_half reg
    slli \reg, \reg, 32
    srli \reg, \reg, 32
.endm

/* `reg` becomes 0 if `test` is. */
.macro zero_with reg, test
    seqz t2, \test
    addi t2, t2, -1
    and \reg, \reg, t2
.endm

/* Mask the message at a2, unless it lies outside the segment. */
.macro mask_message length, outside
    READ(SEG_VIRTUAL, t0)
    READ(SEG_LENGTH, t1)
    sub t0, a2, t0
    zero_with t0, \length
    low_half t1
    mv t6, \length
    bgtu t0, t1, \outside
    SEGMASK(5)
.endm

.macro take_operation
    ld a3, PORT_ID(a0)
    mv a0, a1
.endm

.macro check_reply
    bnez a1, .Lfailed
    ret
.endm

.macro send_full
    take_operation
    clear a1, a2
    enter_full check_reply
.endm

.macro send_partial
    take_operation
    enter_partial
    bnez a1, .Lfailed_partial
    ret
.endm

/* The paper's full context: every general register that xret does not give. */
.macro general op
    each \op, 0, , ra, gp, t0, t1, t2, t3, t4, t5, t6, a2, a3, a4, a5, a6, a7, KEPT
.endm
#define GENERAL_BYTES 224

.macro send_general
    take_operation
    addi sp, sp, -GENERAL_BYTES
    general sd
    XCALL
    general ld
    addi sp, sp, GENERAL_BYTES
    check_reply
.endm

/* The `request` and the `call` of a port. */
.macro port name, send
function xpc_request_\name
    mask_message a4, .Lcopy_request
    \send
function xpc_call_\name
    mask_message a3, .Lcopy_call
    \send
.endm

/* An empty call leaves the segment alone, and says so in a2. */
.macro bare_function name, length, outside, send
function \name
    bnez \length, .Lmessage\@
    li a2, 0
    \send
.Lmessage\@:
    mask_message \length, \outside
    mv a2, \length
    \send
.endm

.macro bare_port name, send
    bare_function xpc_request_\name, a4, .Lcopy_request, \send
    bare_function xpc_call_\name, a3, .Lcopy_call, \send
.endm

/* The message's bounds come from the engine, not from the caller's word. */
.macro to_service
    mv a1, a0
    mv a0, a3
    READ(SEG_VIRTUAL, a2)
    READ(SEG_LENGTH, a3)
    low_half a3
.endm

.macro to_bare_service
    mv t3, a2
    to_service
    zero_with a3, t3
.endm

    .section xpc_trampoline, "ax"

port full, send_full
port partial, send_partial
bare_port bare_full, send_general
bare_port bare_partial, send_partial

.Lcopy_request:
    li a5, 0
    tail xpc_call_with_copy
.Lcopy_call:
    mv a4, a3
    li a5, 1
    tail xpc_call_with_copy

.Lfailed_partial:
    li t0, XPC_EDEAD
    bgt a1, t0, .Lfailed
    tail xpc_context_lost
.Lfailed:
    mv a0, a1
    tail ipc_call_failed

gate xpc_service_full, 1, 0, to_service
gate xpc_service_partial, 0, 0, to_service
gate xpc_service_bare, 0, 0, to_bare_service
