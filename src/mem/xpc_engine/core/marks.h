/* How a guest tells the simulator what to measure. */

#ifndef XPC_CORE_MARKS_H
#define XPC_CORE_MARKS_H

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

/*
 * A work item whose second argument is this tag is a region. Four more
 * arguments follow: its name, its iterations, and the bounds of the marks.
 */
#define XPC_REGION_TAG 0x5850
/* The third argument of this one is a latency, in nanoseconds. */
#define XPC_LATENCY_TAG 0x584f

/*
 * Under Linux, the first argument of these work items is: nothing, with marks
 * as for a region, and in the third the root of another process whose they
 * are; a job's number; a process's name, with a struct xpc_fault in the last
 * four; and an exit status, with a failure's text in the third.
 */
#define XPC_MARKS_TAG 0x5851
#define XPC_JOB_BEGIN_TAG 0x5852
#define XPC_CRASH_TAG 0x5853
#define XPC_JOB_END_TAG 0x5854
/* Those from there up to this one are units' own. */
#define XPC_LAST_TAG 0x585f

/* A mark is three words: kind, address, and an end address or a name. */
#define XPC_MARK_BYTES 24
#define XPC_MARK_TRAMPOLINE 1
#define XPC_MARK_TRANSFER 2
#define XPC_MARK_PHASE 3

#endif /* XPC_CORE_MARKS_H */
