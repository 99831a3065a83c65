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
#define XPC_OP_CAP_MAKE 0x30
#define XPC_OP_CAP_NARROW 0x31
#define XPC_OP_CAP_CLEAR 0x32
#define XPC_OP_CAP_PUSH 0x33
#define XPC_OP_CAP_POP 0x34
#define XPC_OP_CAP_STORE 0x35
#define XPC_OP_CAP_LOAD 0x36
#define XPC_OP_CAP_REVOKE 0x37
#define XPC_OP_CAP_READ 0x38
#define XPC_OP_PAGE_READ 0x39
#define XPC_OP_PAGE_WRITE 0x3a
#define XPC_OP_APL_LOOKUP 0x3b
#define XPC_OP_APL_FILL 0x3c
#define XPC_OP_APL_GRANT 0x3d
#define XPC_OP_APL_RETURN 0x3e
#define XPC_OP_DCS_READ 0x3f
#define XPC_OP_DCS_WRITE 0x40
#define XPC_OP_GET 0x41
#define XPC_OP_SET 0x42
#define XPC_OP_TP_READ 0x43
#define XPC_OP_TP_WRITE 0x44
#define XPC_OP_EVICT 0x45
#define XPC_OP_USER 0x60 /* this and above are left to extensions */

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

/* VMFUNC has only its real encoding, so its number is no opcode. */
#define XPC_OP_VMFUNC XPC_OPCODES
#define XPC_VMFUNC_WORD 0xd4010f
#define XPC_VMFUNC_BYTES 3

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

/* More registers, which only xget and xset reach. */
#define XPC_REG_ROOT 12
#define XPC_REG_FAULT_CAUSE 13
#define XPC_REG_FAULT_DETAIL 14
#define XPC_REG_EPTP_LIST 15
#define XPC_REG_EPT_GUEST 16
#define XPC_REG_EPT_HOST 17
#define XPC_REG_EPT_IDENTITY 18
#define XPC_REG_SPACE 20
#define XPC_REG_ARRIVING 21
#define XPC_REG_FROM 22
#define XPC_REG_THREAD_BLOCK 23
#define XPC_REG_MISS_HANDLER 24
#define XPC_REG_MISS_PC 25
#define XPC_REG_MISS_STACK 26
#define XPC_REG_DCS_BASE 27
#define XPC_REG_DCS_TOP 28
#define XPC_REG_DCS_LIMIT 29
#define XPC_REG_CAPABILITIES 30 /* four words for each of eight */
#define XPC_ALL_REGS 62

/* What xget says of the machine. */
#define XPC_INFO_ENTRIES 64
#define XPC_INFO_LINK_DEPTH 65
#define XPC_INFO_RADIX_LEVELS 66
#define XPC_INFO_APL_ENTRIES 67
#define XPC_INFO_EPTP_SLOTS 68
#define XPC_INFO_CLOCK 69
/* ID_AA64AFR0_EL1, where there is an engine. */
#define XPC_ARM_FEATURE 0x5850

/* CODOMs: what an APL or a capability allows. Each includes the former. */
#define CODOMS_NIL 0
#define CODOMS_CALL 1
#define CODOMS_READ 2
#define CODOMS_WRITE 3
#define CODOMS_OWNER 4 /* only in a handle */
#define CODOMS_ENTRY_ALIGNMENT 1024
#define CODOMS_CAPS 8
#define CODOMS_CAP_BYTES 32
#define CODOMS_COUNTERS 256
#define CODOMS_TAGS 0x10000
#define CODOMS_DCS_ENTRIES 128

/* A page's attributes: its tag, and above that these. The first three are as
 * PROT_READ, PROT_WRITE and PROT_EXEC. */
#define CODOMS_PROT_SHIFT 16
#define CODOMS_PAGE_READ 0x10000
#define CODOMS_PAGE_WRITE 0x20000
#define CODOMS_PAGE_EXECUTE 0x40000
#define CODOMS_PAGE_STORAGE 0x80000
#define CODOMS_PAGE_PRIVILEGED 0x100000

/* The operand of a capability instruction. Its register is the low three bits.
 */
#define CODOMS_SOURCE(reg) ((reg) << 3)
#define CODOMS_RIGHT(right) ((right) << 6)
#define CODOMS_SHARED(counter) (0x100 | (counter) << 9)

/* dIPC's isolation properties, and its use of capability registers. */
#define DIPC_REGISTER_INTEGRITY 1
#define DIPC_REGISTER_CONFIDENTIALITY 2
#define DIPC_STACK_INTEGRITY 4
#define DIPC_STACK_CONFIDENTIALITY 8
#define DIPC_DCS_INTEGRITY 16
#define DIPC_DCS_CONFIDENTIALITY 32
#define DIPC_LOW 0
#define DIPC_HIGH 63
#define DIPC_CAP_STACK 6
#define DIPC_CAP_RETURN 7
#define DIPC_CALL_DEPTH 128
#define DIPC_ENTRIES_MAX 256
#define DIPC_ANYONE (-1)

/*
 * SkyBridge's window, at the same place in every process that has joined:
 * the trampoline, a page about the process, and a table each of the
 * connections into it and out of it. Only the last can be written.
 */
#define SKY_TRAMPOLINE 0x580000000000
#define SKY_SELF 0x1000 /* these three count from the trampoline */
#define SKY_IN 0x100000
#define SKY_OUT 0x200000
#define SKY_CONNECTIONS_MAX 4096
#define SKY_ROW_SHIFT 6
#define SKY_RETURN 0x200 /* where the kernel sends a call that it unwinds */
#define SKY_SELF_ID 0
#define SKY_SELF_IN_COUNT 8
#define SKY_SELF_OUT_COUNT 16
#define SKY_SELF_SECRETS 32 /* what each call's key is made with */
#define SKY_SECRETS 4
#define SKY_IN_KEY 0
#define SKY_IN_FUNCTION 8
#define SKY_IN_FRAME 16
#define SKY_IN_BUFFER 24
#define SKY_IN_CLIENT 32
#define SKY_IN_CLIENT_ROW 40
#define SKY_IN_THREAD_POINTER 48
#define SKY_OUT_KEY 0
/* Its process, and in the high half its row there. */
#define SKY_OUT_SERVER 8
#define SKY_OUT_SLOT 16
#define SKY_OUT_BUFFER 24
#define SKY_OUT_CALL_KEY 32
#define SKY_OUT_STACK 40 /* 0 unless a call is open */
#define SKY_OUT_USED 48
#define SKY_OUT_THREAD_POINTER 56
/* Each connection has a span here: a stack in its server, then a buffer. */
#define SKY_SPANS 0x5c0000000000
#define SKY_SPANS_SHIFT 42
#define SKY_SPAN_SHIFT 29
#define SKY_STACK_BYTES 0x100000
#define SKY_FRAME_BYTES 64 /* the stack's top, whose first word is a lock */
#define SKY_EPTP_SLOTS 512
/* An EPT: the CR3 that it remaps, to what, and its identity page. */
#define SKY_EPT_GUEST 0
#define SKY_EPT_HOST 8
#define SKY_EPT_IDENTITY 16
#define SKY_EPT_BYTES 32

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
#define XPC_FAULT_DOMAIN_LOAD 16
#define XPC_FAULT_DOMAIN_STORE 17
#define XPC_FAULT_DOMAIN_JUMP 18
#define XPC_FAULT_CAPABILITY 19
#define XPC_FAULT_DCS 20
#define XPC_FAULT_PROXY 21
#define XPC_FAULT_VMFUNC 22
#define XPC_FAULT_APL_MISS 23    /* only the kernel sees it */
#define XPC_FAULT_UNSUPPORTED 24 /* it always ends the run */
/* The detail of an arithmetic fault that is no integer division. */
#define XPC_FLOATING 1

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
#define XPC_ENODEV (-10)
#define XPC_EFAULT (-11)

/* Kernel calls: system call XPC_SYS_BASE + number. */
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
#define XPC_SYS_BEGIN_JOB 29 /* for Linux's init */
#define XPC_SYS_DOM_DEFAULT 32
#define XPC_SYS_DOM_CREATE 33
#define XPC_SYS_DOM_COPY 34
#define XPC_SYS_DOM_REMAP 35
#define XPC_SYS_GRANT_CREATE 36
#define XPC_SYS_GRANT_REVOKE 37
#define XPC_SYS_ENTRY_REGISTER 38
#define XPC_SYS_ENTRY_REQUEST 39
#define XPC_SYS_HANDLE_PUBLISH 40
#define XPC_SYS_HANDLE_RESOLVE 41
#define XPC_SYS_DIPC_ERROR 42
#define XPC_SYS_DIPC_TIMEOUT 43
#define XPC_SYS_DIPC_MANAGE 44
#define XPC_SYS_DIPC_VISIT 45 /* for proxies */
#define XPC_SYS_SKY_SERVER 64
#define XPC_SYS_SKY_CLIENT 65
#define XPC_SYS_SKY_PUBLISH 66
#define XPC_SYS_SKY_LOOKUP 67
#define XPC_SYS_SKY_TIMEOUT 68
#define XPC_SYS_SKY_RESIZE 69
#define XPC_SYS_SKY_SWITCH 70 /* these two are for the trampoline */
#define XPC_SYS_SKY_REFUSE 71
#define XPC_SYS_REFUSE 80
#define XPC_SYS_GRACE 81
#define XPC_SYS_MISSED_SEGMENT 82 /* where xpc_relay_base notes a null */

#define XPC_RIGHT_CALL 1
#define XPC_RIGHT_GRANT 2
#define XPC_NAME_MAX 63
#define XPC_SLOT_ACTIVE (-1) /* relay-seg itself */
#define XPC_SLOT_ANY (-2)    /* the first empty slot */
#define XPC_LOCK_STRIDE 64   /* between the lock words of an entry */
#define XPC_CONTEXTS_MAX 256

/* The cycles that a callee has, after its caller's time-out, to finish. */
#define XPC_GRACE 0x10000
#define XPC_GRACE_MAX 0x1000000

/* Relay segments get addresses in this window, and never the same twice. */
#define XPC_RELAY_WINDOW 0x600000000000
#define XPC_RELAY_WINDOW_BYTES 0x100000000000
#define XPC_RELAY_MAX 0x10000000

/* Buffers that two processes share, and the addresses of replayed traces. */
#define XPC_SHARED_WINDOW 0x500000000000
#define XPC_TRACE_WINDOW 0x700000000000
#define XPC_WINDOW_BYTES 0x80000000000

/* dIPC's global address space. Block 0 is the kernel's, and n is process n's.
 */
#define XPC_GLOBAL_WINDOW 0x200000000000
#define XPC_GLOBAL_BYTES 0x200000000000
#define XPC_BLOCK_BYTES 0x400000000

/*
 * The first word of an endpoint's message: its id, and above that the
 * message's length in bytes. One word of label and four of data follow.
 */
#define XPC_ENDPOINT_BITS 16
#define XPC_REGISTER_BYTES 32
/* A longer message, up to this, is the kernel's to copy on its slow path. */
#define XPC_IPC_BUFFER_BYTES 120

/* The m5ops that libxpc or the embedded engine know. */
#define XPC_M5_RPNS 0x07
#define XPC_M5_EXIT 0x21
#define XPC_M5_FAIL 0x22
#define XPC_M5_RESET_STATS 0x40
#define XPC_M5_DUMP_STATS 0x41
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

/*
 * Under Linux, the first argument of these work items is: nothing, with marks
 * as for a region; a job's number; a process's name, with a struct xpc_fault
 * in the last four; and an exit status, with a failure's text in the third.
 */
#define XPC_MARKS_TAG 0x5851
#define XPC_JOB_BEGIN_TAG 0x5852
#define XPC_CRASH_TAG 0x5853
#define XPC_JOB_END_TAG 0x5854
/* The driver has loaded an EPTP list. The first argument: it evicted. */
#define XPC_EPTP_TAG 0x5855

/* A mark is three words: kind, address, and an end address or a name. */
#define XPC_MARK_BYTES 24
#define XPC_MARK_TRAMPOLINE 1
#define XPC_MARK_TRANSFER 2
#define XPC_MARK_PHASE 3

#endif /* XPC_ABI_H */
