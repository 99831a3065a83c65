/* The table of RV64GC. See ../isa.h. */

#define TALLY "a0"
#define COUNT_ASM "addi a0, a0, 1\n"
#define NEXT "addi a0, a0, 1\nret\n"
#define ZERO_AUX "li t6, 0\n"
#define READ_EACH(name)                                            \
    "1: lbu zero, (%[" #name "])\n"                                \
    "add %[" #name "], %[" #name "], %[" #name "_step]\n"          \
    "addi %[" #name "_left], %[" #name "_left], -1\nbnez %[" #name \
    "_left], 1b\n"
#define LOAD_PLUS "add %0, %0, %1\nld %0, (%0)"
#define BARRIER "fence\nfence.i"

#define JUMP_CODE(name, distance)                         \
    const uint32_t name = 0x6f | ((distance) & 0xff000) | \
                          ((distance) >> 11 & 1) << 20 |  \
                          ((distance) & 0x7fe) << 20
#define INDIRECT_JUMP_CODE(name, distance) \
    const uint32_t name[] = {0x317, 0x30067 | (distance) << 20}
#define RETURN_CODE(name) const uint32_t name = 0x8067
