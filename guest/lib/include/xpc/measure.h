/* Marking what to measure, and reading the run's parameters. */

#ifndef XPC_MEASURE_H
#define XPC_MEASURE_H

#include "xpc/m5ops.h"

#ifdef __cplusplus
extern "C" {
#endif

/* "size", "iterations", "mechanism", or a name from `xpc params`. */
uint64_t xpc_param(const char *name, uint64_t fallback);
int xpc_param_is(const char *name, const char *value);

/* Print a line to standard error, and exit with status 1. */
__attribute__((noreturn, format(printf, 1, 2))) void
xpc_fail(const char *format, ...);

/* The linker's bounds of the table of marks. */
extern const char xpc_marks_begin[] __asm__("__start_xpc_marks");
extern const char xpc_marks_end[] __asm__("__stop_xpc_marks");

/* No instruction: it makes the linker take libxpc's part of the table. */
#define XPC_LINK_MARKS() \
    __asm__ volatile(".reloc ., BFD_RELOC_NONE, xpc_code_marks")

/*
 * A region gives one row of results, and one dump in gem5's stats.txt.
 * Regions cannot overlap, even on different cores. `name` must stay valid
 * until the region ends.
 */
static inline __attribute__((always_inline)) void
xpc_region_begin(const char *name, uint64_t iterations)
{
    XPC_LINK_MARKS();
    if (name) /* under Linux, its page must be there when the region ends */
        (void)*(const volatile char *)name;
    XPC_M5OP(XPC_M5_RESET_STATS, 0, 0);
    XPC_M5_BIND(0, 0);
    XPC_M5_BIND(1, XPC_REGION_TAG);
    XPC_M5_BIND(2, name);
    XPC_M5_BIND(3, iterations);
    XPC_M5_BIND(4, xpc_marks_begin);
    XPC_M5_BIND(5, xpc_marks_end);
    register uint64_t result __asm__(XPC_M5_RESULT);
    __asm__ volatile(XPC_M5_ASM(XPC_M5_WORK_BEGIN)
                     : XPC_M5_OUTPUTS(result, m5_arg1)
                     : "r"(m5_arg0), "r"(m5_arg1), "r"(m5_arg2), "r"(m5_arg3),
                       "r"(m5_arg4), "r"(m5_arg5)
                     : "memory");
}

static inline __attribute__((always_inline)) void
xpc_region_end(void)
{
    XPC_M5OP(XPC_M5_WORK_END, 0, XPC_REGION_TAG);
    XPC_M5OP(XPC_M5_DUMP_STATS, 0, 0);
}

/*
 * Untimed iterations before a region: enough for the caches, and for the
 * branch predictors' histories, but fewer where iterations are long.
 */
static inline uint64_t
xpc_warmup_for(uint64_t iterations)
{
    return iterations < 4 ? 4 : iterations < 100 ? iterations : 100;
}

/*
 * A region of so many steps, after warming up the very same loop. A first call
 * costs each mechanism something else, up to the making of a thread.
 */
#define XPC_MEASURE(name, iterations, step)                            \
    do {                                                               \
        const uint64_t timed_ = (iterations);                          \
        for (int pass_ = 0; pass_ < 2; ++pass_) {                      \
            uint64_t left_ = pass_ ? timed_ : xpc_warmup_for(timed_);  \
            __asm__ volatile("" : "+r"(pass_)); /* keep it one loop */ \
            if (pass_)                                                 \
                xpc_region_begin(name, timed_);                        \
            _Pragma("nounroll") for (; left_; --left_)                 \
            {                                                          \
                step;                                                  \
            }                                                          \
        }                                                              \
        xpc_region_end();                                              \
    } while (0)

/* Assembly text: the phase begins once the next instruction has retired. */
#define XPC_PHASE_ASM(name)                             \
    ".pushsection .rodata\n"                            \
    "8: .asciz \"" name "\"\n"                          \
    ".popsection\n"                                     \
    ".pushsection xpc_marks, \"awR\"\n"                 \
    ".balign 8\n"                                       \
    ".quad " XPC_STRING(XPC_MARK_PHASE) ", 9f, 8b\n"    \
                                        ".popsection\n" \
                                        "9:\n"

/*
 * Split the open region: it gives one row for each phase, summed over the
 * iterations. What comes before the first mark has the region's own name.
 * That is left out if the name is NULL, and so is the phase "". A mark works
 * in any process, on the region's core, and is one independent ALU
 * instruction.
 */
#define XPC_PHASE(name)                                 \
    __asm__ volatile(XPC_PHASE_ASM(name) XPC_FILLER_ASM \
                     :                                  \
                     :                                  \
                     : "memory", XPC_FILLER_CLOBBER)

/*
 * At file scope: for --latencies, a client's call of any of these C functions
 * is a call. It adds nothing to the program in memory.
 */
#define XPC_TIMED(...)                        \
    __asm__(".pushsection .xpc_calls, \"\"\n" \
            ".quad " #__VA_ARGS__ "\n.popsection")

/* Simulated time, with no trap. It drains the pipeline, as the next does. */
static inline __attribute__((always_inline)) uint64_t
xpc_nanoseconds(void)
{
    return XPC_M5OP(XPC_M5_RPNS, 0, 0);
}

/* One more latency for the open region, in place of those of its calls. */
static inline __attribute__((always_inline)) void
xpc_latency(uint64_t nanoseconds)
{
    XPC_M5_BIND(0, 0);
    XPC_M5_BIND(1, XPC_LATENCY_TAG);
    XPC_M5_BIND(2, nanoseconds);
    register uint64_t result __asm__(XPC_M5_RESULT);
    __asm__ volatile(XPC_M5_ASM(XPC_M5_WORK_BEGIN)
                     : XPC_M5_OUTPUTS(result, m5_arg1)
                     : "r"(m5_arg0), "r"(m5_arg1), "r"(m5_arg2)
                     : "memory");
}

/* A function whose own cycles count as message transfer, or as trampoline. */
#define XPC_TRANSFER __attribute__((noinline, section("xpc_transfer")))
#define XPC_TRAMPOLINE __attribute__((noinline, section("xpc_trampoline")))

#ifdef __cplusplus
}
#endif

#endif /* XPC_MEASURE_H */
