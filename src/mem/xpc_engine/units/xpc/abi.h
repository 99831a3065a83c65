/* XPC's instructions, registers, tables, faults and calls. */

#ifndef XPC_UNITS_XPC_ABI_H
#define XPC_UNITS_XPC_ABI_H

#define XPC_OP_XCALL 0x00
#define XPC_OP_XRET 0x01
#define XPC_OP_SWAPSEG 0x02
#define XPC_OP_SEGMASK 0x03
#define XPC_OP_READ 0x10  /* plus a register number */
#define XPC_OP_WRITE 0x20 /* plus a register number */
#define XPC_OP_EVICT 0x45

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

/* What xget says of the machine. */
#define XPC_INFO_ENTRIES 64
#define XPC_INFO_LINK_DEPTH 65
#define XPC_INFO_RADIX_LEVELS 66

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
#define XPC_SYS_TIMEOUT 17
#define XPC_SYS_MISSED_SEGMENT 82 /* where xpc_relay_base notes a null */
#define XPC_SYS_RELAY_SHARE 83
#define XPC_SYS_RELAY_GIVE 84
#define XPC_SYS_RELAY_TAKE 85

#define XPC_RIGHT_CALL 1
#define XPC_RIGHT_GRANT 2
#define XPC_SLOT_ACTIVE (-1) /* relay-seg itself */
#define XPC_SLOT_ANY (-2)    /* the first empty slot */
#define XPC_LOCK_STRIDE 64   /* between the lock words of an entry */
#define XPC_CONTEXTS_MAX 256

/* Relay segments get addresses in this window, and never the same twice. */
#define XPC_RELAY_WINDOW 0x600000000000
#define XPC_RELAY_WINDOW_BYTES 0x100000000000
#define XPC_RELAY_MAX XPC_BUFFER_MAX

#endif /* XPC_UNITS_XPC_ABI_H */
