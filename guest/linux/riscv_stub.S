/*
 * Where every RISC-V core starts, in machine mode. gem5 gives the device tree in
 * a1. Every trap is left to the kernel, which lies 2 MiB into memory.
 */

    .text
    .globl _start
_start:
    li t0, -1
    csrw medeleg, t0
    csrw mideleg, t0
    csrw mcounteren, t0
    li t0, 1 << 11 /* to supervisor mode */
    csrw mstatus, t0
    li t0, 0x80200000
    csrw mepc, t0
    csrr a0, mhartid
    mret
