/*
 * Everything that a guest program and the model must agree on: encodings,
 * table layouts, fault codes and kernel calls. C, C++ and assembly all
 * include this file, so it holds nothing but macros. Values are never reused.
 */

#ifndef XPC_ABI_H
#define XPC_ABI_H

/* Opcodes are seven bits wide and the same on both ISAs. */
#define XPC_OPCODES 0x80
#define XPC_OP_XCALL 0x00
#define XPC_OP_XRET 0x01
#define XPC_OP_SWAPSEG 0x02
#define XPC_OP_SEGMASK 0x03
#define XPC_OP_READ 0x10  /* plus a register number */
#define XPC_OP_WRITE 0x20 /* plus a register number */
#define XPC_OP_USER 0x60  /* this and above are left to extensions */

/* AArch64: sys #3, c11, CRm, #op2, Xt, with the opcode in CRm:op2. */
#define XPC_ARM_BASE 0xd50bb000
#define XPC_ARM_FIXED_BITS 0xfffff000
#define XPC_ARM_WORD(op, reg) (XPC_ARM_BASE | ((op) << 5) | (reg))

/* x86-64: REX, 0F, A6 or A7, ModRM. Given as one little-endian word. */
#define XPC_X86_BASE 0xc0a60f40
#define XPC_X86_FIXED_BITS 0xc0fefff0
#define XPC_X86_WORD(op, reg)                                                \
    (XPC_X86_BASE | (((op) >> 4) << 1) | ((reg) >> 3) | (((op) & 8) << 13) | \
     (((op) & 7) << 27) | (((reg) & 7) << 24))

#define XPC_INSTRUCTION_BYTES 4

/* Engine registers. */
#define XPC_REG_ENTRY_TABLE 0
#define XPC_REG_ENTRY_TABLE_SIZE 1
#define XPC_REG_CAP 2
#define XPC_REG_LINK 3
#define XPC_REG_LINK_BASE 4
#define XPC_REG_LINK_LIMIT 5
#define XPC_REG_SEG_VIRTUAL 6
#define XPC_REG_SEG_PHYSICAL 7
#define XPC_REG_SEG_LENGTH 8
#define XPC_REG_MASK_OFFSET 9
#define XPC_REG_MASK_LENGTH 10
#define XPC_REG_SEG_LIST 11
#define XPC_REGS 12

/* XPC_REG_SEG_LENGTH: the length in its low half, permissions above. */
#define XPC_SEG_LENGTH_BITS 0xffffffff
#define XPC_SEG_READ 0x100000000
#define XPC_SEG_WRITE 0x200000000

/* Bit 0 of the capability pointer in an x-entry or a linkage record. */
#define XPC_VALID 1

/* An x-entry, by byte offset. */
#define XPC_ENTRY_CAP 0
#define XPC_ENTRY_COOKIE 8
#define XPC_ENTRY_ROOT 16
#define XPC_ENTRY_PC 24
#define XPC_ENTRY_SEG_LIST 32
#define XPC_ENTRY_THREAD_POINTER 40
#define XPC_ENTRY_BYTES 64

/* A linkage record. The mask has its offset in the low half. */
#define XPC_LINK_SEG_VIRTUAL 0
#define XPC_LINK_SEG_PHYSICAL 8
#define XPC_LINK_SEG_LENGTH 16
#define XPC_LINK_MASK 24
#define XPC_LINK_CAP 32
#define XPC_LINK_STACK_POINTER 40
#define XPC_LINK_ROOT 48
#define XPC_LINK_PC 56
#define XPC_LINK_SEG_LIST 64
#define XPC_LINK_THREAD_POINTER 72
#define XPC_LINK_BYTES 80

/* A seg-list slot: the three words of relay-seg, and one of padding. */
#define XPC_SLOT_BYTES 32
#define XPC_SLOTS 128

/* The radix capability table: ids in a leaf, and pointers in a node. */
#define XPC_RADIX_LEAF_SHIFT 9
#define XPC_RADIX_NODE_SHIFT 6

/* Fault causes. The first five are the exceptions of the paper's Table 2. */
#define XPC_FAULT_INVALID_ENTRY 1
#define XPC_FAULT_INVALID_CAP 2
#define XPC_FAULT_INVALID_LINKAGE 3
#define XPC_FAULT_SWAPSEG 4
#define XPC_FAULT_INVALID_MASK 5
#define XPC_FAULT_LINK_OVERFLOW 6
#define XPC_FAULT_LINK_UNDERFLOW 7
#define XPC_FAULT_PRIVILEGE 8
#define XPC_FAULT_ILLEGAL 9
#define XPC_FAULT_FETCH 10
#define XPC_FAULT_LOAD 11
#define XPC_FAULT_STORE 12
#define XPC_FAULT_ARITHMETIC 13
#define XPC_FAULT_SIGNAL 14
#define XPC_FAULT_EXIT 15

/* How a call or a kernel call ended. */
#define XPC_OK 0
#define XPC_EINVAL (-1)
#define XPC_EPERM (-2)
#define XPC_ENOENT (-3)
#define XPC_ENOSPACE (-4)
#define XPC_EEXIST (-5)
#define XPC_EBUSY (-6)
#define XPC_ENOCREDIT (-7)
#define XPC_EDEAD (-8)
#define XPC_ETIMEOUT (-9)

/* Kernel calls in syscall emulation: system call XPC_SYS_BASE + number. */
#define XPC_SYS_BASE 0x58500
#define XPC_SYS_SELF 0
#define XPC_SYS_PROCESS 1
#define XPC_SYS_THREAD_OF 2
#define XPC_SYS_CREATE_THREAD 3
#define XPC_SYS_REGISTER 4
#define XPC_SYS_UNREGISTER 5
#define XPC_SYS_PUBLISH 6
#define XPC_SYS_LOOKUP 7
#define XPC_SYS_GRANT 8
#define XPC_SYS_REVOKE 9
#define XPC_SYS_RELAY_ALLOC 10
#define XPC_SYS_RELAY_FREE 11
#define XPC_SYS_RELAY_PROTECT 12
#define XPC_SYS_RELAY_SLOT 13
#define XPC_SYS_SERVE 14
#define XPC_SYS_YIELD 15
#define XPC_SYS_KILL 16
#define XPC_SYS_TIMEOUT 17
#define XPC_SYS_TRY 18
#define XPC_SYS_END_TRY 19
#define XPC_SYS_COLLECT_FAULT 20
#define XPC_SYS_MARKS 21
#define XPC_SYS_INSPECT 22
#define XPC_SYS_CORE 23
#define XPC_SYS_REPLAY 24
#define XPC_SYS_ENDPOINT 25
#define XPC_SYS_SHARE 26
#define XPC_SYS_CALL 27
#define XPC_SYS_REPLY_RECV 28

#define XPC_RIGHT_CALL 1
#define XPC_RIGHT_GRANT 2
#define XPC_NAME_MAX 63
#define XPC_SLOT_ACTIVE (-1) /* relay-seg itself */
#define XPC_SLOT_ANY (-2)    /* the first empty slot */
#define XPC_LOCK_STRIDE 64   /* between the lock words of an entry */
#define XPC_CONTEXTS_MAX 256

/* Relay segments get addresses in this window, and never the same twice. */
#define XPC_RELAY_WINDOW 0x600000000000
#define XPC_RELAY_WINDOW_BYTES 0x100000000000
#define XPC_RELAY_MAX 0x10000000

/* Buffers that two processes share, and the addresses of replayed traces. */
#define XPC_SHARED_WINDOW 0x500000000000
#define XPC_TRACE_WINDOW 0x700000000000
#define XPC_WINDOW_BYTES 0x80000000000

/*
 * The first word of an endpoint's message: its id, and above that the
 * message's length in bytes. One word of label and four of data follow.
 */
#define XPC_ENDPOINT_BITS 16
#define XPC_REGISTER_BYTES 32

/* The m5ops that libxpc or the embedded engine know. */
#define XPC_M5_RPNS 0x07
#define XPC_M5_EXIT 0x21
#define XPC_M5_FAIL 0x22
#define XPC_M5_RESET_STATS 0x40
#define XPC_M5_DUMP_STATS 0x41
#define XPC_M5_DUMP_RESET_STATS 0x42
#define XPC_M5_CHECKPOINT 0x43
#define XPC_M5_SWITCH_CPU 0x52
#define XPC_M5_WORK_BEGIN 0x5a
#define XPC_M5_WORK_END 0x5b
#define XPC_M5_ARM_WORD(function) (0xff000110 | ((function) << 16))
#define XPC_M5_X86_WORD(function) (0x040f | ((function) << 16))

/*
 * A work item whose second argument is this tag is a region. Four more
 * arguments follow: its name, its iterations, and the bounds of the marks.
 */
#define XPC_REGION_TAG 0x5850

/* A mark is three words: kind, address, and an end address or a name. */
#define XPC_MARK_BYTES 24
#define XPC_MARK_TRAMPOLINE 1
#define XPC_MARK_TRANSFER 2
#define XPC_MARK_PHASE 3

#endif /* XPC_ABI_H */
