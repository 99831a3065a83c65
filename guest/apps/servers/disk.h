/* The service "disk": a RAM disk, which takes at most a block at a time. */

#ifndef XPC_APPS_DISK_H
#define XPC_APPS_DISK_H

#define DISK_BLOCK_BYTES 4096
#define DISK_BLOCKS 32768

/* A message shorter than a block is the start of that block. */
#define DISK_READ(block) ((long)(block) << 1)
#define DISK_WRITE(block) ((long)(block) << 1 | 1)

#endif /* XPC_APPS_DISK_H */
