/* SkyBridge's instruction, registers, window, fault and calls. */

#ifndef XPC_UNITS_SKYBRIDGE_ABI_H
#define XPC_UNITS_SKYBRIDGE_ABI_H

#include "mem/xpc_engine/core/abi.h"

/* VMFUNC has only its real encoding. */
#define XPC_VMFUNC_WORD 0xd4010f
#define XPC_VMFUNC_BYTES 3

/* Registers, which only xget and xset reach. */
#define XPC_REG_EPTP_LIST 15
#define XPC_REG_EPT_GUEST 16
#define XPC_REG_EPT_HOST 17
#define XPC_REG_EPT_IDENTITY 18
#define XPC_REG_EPT_TABLES 19

/* What xget says of the machine. */
#define XPC_INFO_EPTP_SLOTS 68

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
/* An EPT: the CR3 that it remaps, to what, its identity page and its tables.
 */
#define SKY_EPT_GUEST 0
#define SKY_EPT_HOST 8
#define SKY_EPT_IDENTITY 16
#define SKY_EPT_TABLES 24
#define SKY_EPT_BYTES 32

#define XPC_FAULT_VMFUNC 22

#define XPC_SYS_SKY_SERVER 64
#define XPC_SYS_SKY_CLIENT 65
#define XPC_SYS_SKY_PUBLISH 66
#define XPC_SYS_SKY_LOOKUP 67
#define XPC_SYS_SKY_TIMEOUT 68
#define XPC_SYS_SKY_RESIZE 69
#define XPC_SYS_SKY_SWITCH 70 /* these two are for the trampoline */
#define XPC_SYS_SKY_REFUSE 71

/* The tag of a work item: the driver has loaded an EPTP list. Its first
 * argument says whether that evicted a server. */
#define XPC_EPTP_TAG 0x5855

#endif /* XPC_UNITS_SKYBRIDGE_ABI_H */
