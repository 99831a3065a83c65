/* The calls that replay a kernel's traces, and its endpoints. */

#ifndef XPC_UNITS_REPLAY_ABI_H
#define XPC_UNITS_REPLAY_ABI_H

#define XPC_SYS_REPLAY 24
#define XPC_SYS_ENDPOINT 25
#define XPC_SYS_SHARE 26
#define XPC_SYS_CALL 27
#define XPC_SYS_REPLY_RECV 28

/* The addresses of replayed traces: XPC_WINDOW_BYTES from here. */
#define XPC_TRACE_WINDOW 0x700000000000

/*
 * The first word of an endpoint's message: its id, and above that the
 * message's length in bytes. One word of label and four of data follow.
 */
#define XPC_ENDPOINT_BITS 16
#define XPC_FIRST_WORD 2
#define XPC_REGISTER_BYTES 32
/* A longer message, up to this, is the kernel's to copy on its slow path. */
#define XPC_IPC_BUFFER_BYTES 120

/* Those four, for a message that lies in memory. */
#define XPC_WORD_ADDRESS 0
#define XPC_WORD_SENT 1
#define XPC_WORD_ROOM 2
#define XPC_WORD_WHOLE 3

#endif /* XPC_UNITS_REPLAY_ABI_H */
