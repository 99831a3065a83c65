/*
 * What a guest and the model agree on, whatever the mechanism. Opcodes,
 * registers, faults and calls that are missing here belong to a unit.
 */

#ifndef XPC_CORE_ABI_H
#define XPC_CORE_ABI_H

/* Opcodes are seven bits wide and the same on every ISA. */
#define XPC_OPCODES 0x80
#define XPC_OP_GET 0x41
#define XPC_OP_SET 0x42
#define XPC_OP_TP_READ 0x43
#define XPC_OP_TP_WRITE 0x44
#define XPC_OP_USER 0x60 /* this and above are left to extensions */

#define XPC_INSTRUCTION_BYTES 4

/* Registers, which only xget and xset reach. */
#define XPC_REG_ROOT 12
#define XPC_REG_FAULT_CAUSE 13
#define XPC_REG_FAULT_DETAIL 14
#define XPC_REG_ARRIVING 21
#define XPC_ALL_REGS 62

/* What xget says of the machine. */
#define XPC_INFO_CLOCK 69

/* Fault causes. */
#define XPC_FAULT_PRIVILEGE 8
#define XPC_FAULT_ILLEGAL 9
#define XPC_FAULT_FETCH 10
#define XPC_FAULT_LOAD 11
#define XPC_FAULT_STORE 12
#define XPC_FAULT_ARITHMETIC 13
#define XPC_FAULT_SIGNAL 14
#define XPC_FAULT_EXIT 15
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
#define XPC_SYS_SERVE 14
#define XPC_SYS_YIELD 15
#define XPC_SYS_KILL 16
#define XPC_SYS_TRY 18
#define XPC_SYS_END_TRY 19
#define XPC_SYS_COLLECT_FAULT 20
#define XPC_SYS_MARKS 21
#define XPC_SYS_INSPECT 22
#define XPC_SYS_CORE 23
#define XPC_SYS_BEGIN_JOB 29 /* for Linux's init */
#define XPC_SYS_REFUSE 80
#define XPC_SYS_GRACE 81

/* The most bytes of a segment, or of a buffer that processes share. */
#define XPC_BUFFER_MAX 0x10000000
#define XPC_NAME_MAX 63

/* The cycles that a callee has, after its caller's time-out, to finish. */
#define XPC_GRACE 0x10000
#define XPC_GRACE_MAX 0x1000000

/*
 * A call holds its process's locks by a number of 32 bits, which the kernel
 * makes void when it cuts the call short. It lies this far after the lock word
 * of a call's stack, unless its unit keeps it elsewhere.
 */
#define XPC_HOLDER_OFFSET 24
#define XPC_HOLDER_VOID (-1)
/*
 * Other processes cannot see that number. So this far after it lies the
 * address of the call's first claim on a lock that they share. A claim is
 * three words: the next one's address, the lock's, and the 32 bits that stand
 * in the lock while the call has it. The kernel abandons such a lock.
 */
#define XPC_HOLDER_CLAIMS 8
#define XPC_CLAIMS_MAX 2048
#define XPC_LOCK_WAITERS (1 << 30)
#define XPC_LOCK_ABANDONED (3 << 28)
/* And this far, 32 bits that the kernel sets if the number must stay, since an
 * outer call has it too. */
#define XPC_HOLDER_HEIR 16

/* Buffers that two processes share. */
#define XPC_SHARED_WINDOW 0x500000000000
#define XPC_WINDOW_BYTES 0x80000000000

/* The global address space. Block 0 is the kernel's, and n is process n's. */
#define XPC_GLOBAL_WINDOW 0x200000000000
#define XPC_GLOBAL_BYTES 0x200000000000
#define XPC_BLOCK_BYTES 0x400000000
/* In a block: the image, then the mappings, and then the stack. */
#define XPC_BLOCK_MAPPINGS 0x140000000
#define XPC_BLOCK_MAPPINGS_END 0x3c0000000
#define XPC_BLOCK_STACK_TOP 0x3ffff0000
#define XPC_BLOCK_STACK_BYTES 0x4000000
/* Under Linux, this bit of personality(2) has the next exec load it there. */
#define XPC_PERSONALITY_GLOBAL 0x10000

#endif /* XPC_CORE_ABI_H */
