/* What init, the driver and configs/xpc/xpc_watch.py agree on. */

#ifndef XPC_LINUX_REQUESTS_H
#define XPC_LINUX_REQUESTS_H

#define M5_WRITE_FILE 0x4f
#define M5_READ_FILE 0x50

/* A request is an m5_fail with one of these codes. */
#define XPC_REQUEST_ALIVE 0x58500000
#define XPC_REQUEST_HUNG 0x58500001
#define XPC_REQUEST_POWER_OFF 0x58500002
#define XPC_REQUEST_RESTART 0x58500003
/* The host puts the next block of input where m5_read_file finds it. */
#define XPC_REQUEST_INPUT 0x58500004

#define XPC_INPUT_BLOCK_BYTES 0x10000

#endif /* XPC_LINUX_REQUESTS_H */
