/* The instructions, registers, faults and calls of CODOMs and dIPC. */

#ifndef XPC_UNITS_CODOMS_ABI_H
#define XPC_UNITS_CODOMS_ABI_H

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

/* Registers, which only xget and xset reach. */
#define XPC_REG_SPACE 20
#define XPC_REG_FROM 22
#define XPC_REG_THREAD_BLOCK 23
#define XPC_REG_MISS_HANDLER 24
#define XPC_REG_MISS_PC 25
/* Linux serves misses itself, and keeps there the PC of a system call. */
#define XPC_REG_KERNEL_CALLER XPC_REG_MISS_PC
#define XPC_REG_MISS_STACK 26
#define XPC_REG_DCS_BASE 27
#define XPC_REG_DCS_TOP 28
#define XPC_REG_DCS_LIMIT 29
#define XPC_REG_CAPABILITIES 30 /* four words for each of eight */

/* What xget says of the machine. */
#define XPC_INFO_APL_ENTRIES 67

/* What an APL or a capability allows. Each includes the former. */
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
/* Above those bits, a capability's third word has its tag and its maker's. */
#define CODOMS_TAG_SHIFT 32
#define CODOMS_MAKER_SHIFT 48

/* dIPC's isolation properties, and its use of capability registers. */
#define DIPC_REGISTER_INTEGRITY 1
#define DIPC_REGISTER_CONFIDENTIALITY 2
#define DIPC_STACK_INTEGRITY 4
#define DIPC_STACK_CONFIDENTIALITY 8
#define DIPC_DCS_INTEGRITY 16
#define DIPC_DCS_CONFIDENTIALITY 32
#define DIPC_LOW 0
#define DIPC_HIGH 63
/* The caller narrows the stack's capability, and the proxy leaves that alone.
 */
#define DIPC_STACK_BY_STUB 0x100
#define DIPC_CAP_LIBRARY 5 /* in a library's domain, all of that */
#define DIPC_CAP_STACK 6
#define DIPC_CAP_RETURN 7
#define DIPC_CALL_DEPTH 128
#define DIPC_ENTRIES_MAX 256
#define DIPC_ANYONE (-1)

#define XPC_FAULT_DOMAIN_LOAD 16
#define XPC_FAULT_DOMAIN_STORE 17
#define XPC_FAULT_DOMAIN_JUMP 18
#define XPC_FAULT_CAPABILITY 19
#define XPC_FAULT_DCS 20
#define XPC_FAULT_PROXY 21
#define XPC_FAULT_APL_MISS 23 /* only the kernel sees it */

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
#define XPC_SYS_DIPC_GUEST 46
#define XPC_SYS_HANDLE_TO_FILE 47
#define XPC_SYS_HANDLE_FROM_FILE 48

/* The driver's work item, with the physical address of a struct dipc_order. */
#define XPC_PROXIES_TAG 0x5856

#endif /* XPC_UNITS_CODOMS_ABI_H */
