/* Both ends of a call of <xpc/xpc.h>, on RISC-V. */

#include "units/xpc/riscv/macros.s"

    .section xpc_trampoline, "ax"

function xpc_enter_full
    enter_full ret

function xpc_enter_partial
    enter_partial
    li t0, XPC_EDEAD
    ble a1, t0, 1f
    ret
1:  tail xpc_context_lost

gate xpc_gate_full, 1, 1
gate xpc_gate_partial, 0, 1
