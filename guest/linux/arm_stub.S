/*
 * Where every AArch64 core starts, at EL1. gem5 gives the device tree in x0,
 * the kernel's entry in x3 and the spin table's address in x5.
 */

    .text
    .globl _start
_start:
    mrs x1, mpidr_el1
    tst x1, #0xffffff
    b.eq 2f
1:  wfe
    ldr x3, [x5]
    cbz x3, 1b
    mov x0, xzr
2:  mov x4, x3
    mov x1, xzr
    mov x2, xzr
    mov x3, xzr
    br x4
