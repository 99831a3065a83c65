/* What xpc/sel4/job.py puts in memory, right after the root task. */

#ifndef XPC_SEL4_JOB_H
#define XPC_SEL4_JOB_H

/* The root task's addresses are physical ones, and so fit the engine too. */
#define XPC_SEL4_ROOT_TASK 0x41000000
#define XPC_SEL4_JOB 0x41040000
#define XPC_SEL4_JOB_BYTES 0xc00000

/* In each process. The IPC buffer is the page above the stack. */
#define XPC_SEL4_IPC_BUFFER 0x7fffffffe000
#define XPC_SEL4_STACK_BYTES 0x20000
/* A program's system calls become this, so that seL4 reports them as faults.
 */
#define XPC_SEL4_SYSTEM_CALL 0x5850

#define SEL4_PROCESSES 2
#define SEL4_PARTS 2

/* Memory that a process starts with, at so many bytes into the job. */
struct part
{
    unsigned long address, bytes, offset;
};

struct job
{
    unsigned long kernel_entry, bytes, count, server_core;
    /* The client, and perhaps its server. */
    struct start
    {
        unsigned long pc, sp;
        /* Its image, and its stack. */
        struct part parts[SEL4_PARTS];
    } starts[SEL4_PROCESSES];
};

#define THE_JOB ((const struct job *)XPC_SEL4_JOB)

#endif /* XPC_SEL4_JOB_H */
