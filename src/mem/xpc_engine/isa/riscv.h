/* The encodings of RV64GC. */

#ifndef XPC_ISA_RISCV_H
#define XPC_ISA_RISCV_H

/* custom-0, with the opcode in funct7 and the register in both rd and rs1. */
#define XPC_RISCV_CUSTOM 0x0b
#define XPC_RISCV_CUSTOM_WORD(op, reg) \
    (XPC_RISCV_CUSTOM + (op) * 0x2000000UL + (reg) * 0x8080)

/* The opcodes from 0x10 are csrr of sixteen CSRs, and those from 0x20 csrw. */
#define XPC_RISCV_CSRS 0x800
#define XPC_RISCV_CSR_WORD(op, form) \
    ((form) + (XPC_RISCV_CSRS + ((op) & 15)) * 0x100000UL)
#define XPC_RISCV_CSRR 0x2073
#define XPC_RISCV_CSRW 0x1073

/* 1 or 0, in C and to an assembler, which has no `?:`. */
#define XPC_RISCV_IN(op, row) ((((((op) >> 4) ^ (row)) + 255) >> 8) ^ 1)
#define XPC_RISCV_WORD(op, reg)                                    \
    (XPC_RISCV_IN(op, 1) *                                         \
         XPC_RISCV_CSR_WORD(op, XPC_RISCV_CSRR + (reg) * 0x80) +   \
     XPC_RISCV_IN(op, 2) *                                         \
         XPC_RISCV_CSR_WORD(op, XPC_RISCV_CSRW + (reg) * 0x8000) + \
     (1 - XPC_RISCV_IN(op, 1) - XPC_RISCV_IN(op, 2)) *             \
         XPC_RISCV_CUSTOM_WORD(op, reg))

/* The rate of the CSR `time`. */
#define XPC_RISCV_TIMER_HZ 25000000

#define XPC_M5_RISCV_WORD(function) (0x7b + (function) * 0x2000000UL)

/*
 * Sv39 leaves a program 256 GiB, so under Linux these take the place of
 * XPC_GLOBAL_WINDOW and its like. The units' own windows lie above.
 */
#define XPC_SV39_GLOBAL_WINDOW 0x800000000
#define XPC_SV39_GLOBAL_BYTES 0x1000000000
#define XPC_SV39_BLOCK_BYTES 0x40000000L
#define XPC_SV39_BLOCK_MAPPINGS 0x10000000
#define XPC_SV39_BLOCK_MAPPINGS_END 0x3b000000
#define XPC_SV39_BLOCK_STACK_TOP 0x3fff0000

#endif /* XPC_ISA_RISCV_H */
