/*
 * The parts of both ends of a call on RISC-V. Arguments are a0-a2, and the
 * entry's id a3; a1 returns status. Our linker never uses gp, so a callee needs
 * none of its own.
 */

#include "units/xpc/layout.h"

#define XCALL .4byte XPC_RISCV_WORD(XPC_OP_XCALL, 13)
#define XRET .4byte XPC_RISCV_WORD(XPC_OP_XRET, 0)
#define SEGMASK(reg) .4byte XPC_RISCV_WORD(XPC_OP_SEGMASK, reg)
#define READ(which, reg) csrr reg, XPC_RISCV_CSRS + XPC_REG_##which

#define KEPT s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
#define KEPT_FLOATS 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27
#define SCRATCH_FLOATS \
    0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29, 30, 31

.macro function name
    .globl \name
    .type \name, @function
    .balign 16
\name:
.endm

/* Registers in a row on the stack, by a load or a store. */
.macro each op, at, prefix, names:vararg
    .set .Lat, \at
    .irp name, \names
    \op \prefix\name, .Lat(sp)
    .set .Lat, .Lat + 8
    .endr
.endm

/* Those that C preserves. */
.macro preserved op
    each \op, 0, , ra, gp, KEPT
    each f\op, 112, f, KEPT_FLOATS
.endm
#define SAVED_MODES 208
#define SAVED_BYTES 224

.macro clear names:vararg
    .irp name, \names
    li \name, 0
    .endr
.endm

.macro clear_floats numbers:vararg
    .irp n, \numbers
    fmv.d.x f\n, zero
    .endr
.endm

/*
 * The callee gets the arguments and zeros, and can spoil nothing. `finish`
 * is how it returns.
 */
.macro enter_full finish
    addi sp, sp, -SAVED_BYTES
    frrm t0
    preserved sd
    sd t0, SAVED_MODES(sp)
    clear ra, gp, t0, t1, t2, t3, a4, a5, a6, a7, KEPT
    clear_floats SCRATCH_FLOATS, KEPT_FLOATS
    XCALL
    frrm t1
    ld t0, SAVED_MODES(sp)
    preserved ld
    addi sp, sp, SAVED_BYTES
    bne t0, t1, .Lrestore_modes\@
    \finish
.Lrestore_modes\@:
    fsrm t0
    \finish
.endm

.macro enter_partial
    addi sp, sp, -16
    sd ra, 0(sp)
    XCALL
    ld ra, 0(sp)
    addi sp, sp, 16
.endm

/*
 * From the engine: t4 the call's id, t5 the caller, t6 the gate. A full gate
 * gives the handler the default rounding mode, and the caller nothing but the
 * results. `arguments` puts the handler's in place, with the state in a3.
 */
.macro gate name, full, credits, arguments
function \name
    .if \credits
    ld t0, GATE_CREDITS(t6)
    bnez t0, .Lfind_credit\@
    .endif
.Lfind_context\@:
    ld t0, GATE_LOCKS(t6)
.Llock\@:
    lr.d.aq t1, (t0)
    bnez t1, .Ltaken\@
    sc.d t1, t4, (t0)
    bnez t1, .Llock\@

    ld sp, LOCK_CONTEXT(t0)
    ld t1, GATE_FUNCTION(t6)
    ld a3, GATE_STATE(t6)
    sd t5, CONTEXT_CALLER(sp)
    \arguments
    .if \full
    frrm t0
    bnez t0, .Lother_modes\@
    .endif
    jalr t1

.Lhandled\@:
    ld t0, CONTEXT_LOCK(sp)
    li a1, XPC_OK
    fence rw, w
    sd zero, (t0)
.Lleave\@:
    .if \full
    clear ra, t0, t1, t2, t3, t4, t5, t6, a2, a3, a4, a5, a6, a7
    clear_floats SCRATCH_FLOATS
    .endif
    XRET

    .if \full
.Lother_modes\@:
    sd t0, CONTEXT_MODES(sp)
    fsrm zero
    jalr t1
    ld t0, CONTEXT_MODES(sp)
    fsrm t0
    j .Lhandled\@
    .endif

.Ltaken\@:
    ld t1, GATE_LOCKS_END(t6)
    addi t0, t0, XPC_LOCK_STRIDE
    bltu t0, t1, .Llock\@
    ld t0, GATE_WAIT(t6)
    beqz t0, .Lbusy\@
    mv t0, a0
    li a7, XPC_SYS_BASE + XPC_SYS_YIELD
    ecall
    mv a0, t0
    j .Lfind_context\@
.Lbusy\@:
    li a1, XPC_EBUSY
    .if \credits
    j .Lrefuse\@

.Lfind_credit\@:
    ld t1, (t0)
    addi t0, t0, CREDIT_BYTES
    beqz t1, .Lno_credit\@
    bne t1, t5, .Lfind_credit\@
    addi t0, t0, CREDIT_CALLS - CREDIT_BYTES
.Lspend\@:
    lr.d t1, (t0)
    blez t1, .Lno_credit\@
    addi t1, t1, -1
    sc.d t1, t1, (t0)
    bnez t1, .Lspend\@
    j .Lfind_context\@
.Lno_credit\@:
    li a1, XPC_ENOCREDIT
    .endif
.Lrefuse\@:
    li a0, 0
    j .Lleave\@
.endm
