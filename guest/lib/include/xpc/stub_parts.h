/*
 * What the compiler pass writes its stubs in. Programs need none of it.
 *
 * A stub has the properties that only guard its own side: both of the
 * registers, and the stack's integrity. The proxy keeps the rest.
 */

#ifndef XPC_STUB_PARTS_H
#define XPC_STUB_PARTS_H

#include "xpc/annotations.h"

/* After the call, its results are in the first of each. */
struct dipc_arguments
{
    uint64_t words[40];
    double floats[8];
};

#if defined(__aarch64__)
#include "../../units/codoms/arm/stubs.h"
#elif defined(__x86_64__)
#include "../../units/codoms/x86/stubs.h"
#elif defined(__riscv)
#include "../../units/codoms/riscv/stubs.h"
#else
#error "dIPC has no stubs for this ISA"
#endif

#ifdef __cplusplus
#define DIPC_BEGIN_STUBS extern "C" {
#define DIPC_END_STUBS }
extern "C" {
#else
#define DIPC_BEGIN_STUBS
#define DIPC_END_STUBS
#endif

#pragma clang diagnostic ignored "-Weverything"

#define DIPC_STUB __attribute__((weak, always_inline))

#define DIPC_REGISTERS \
    (DIPC_REGISTER_INTEGRITY | DIPC_REGISTER_CONFIDENTIALITY)
#define DIPC_HIDES(policy) (((policy) & DIPC_REGISTER_CONFIDENTIALITY) != 0)
/* A stack of the callee's own needs no narrowing. */
#define DIPC_NARROWS(policy)                                             \
    (((policy) & (DIPC_STACK_INTEGRITY | DIPC_STACK_CONFIDENTIALITY)) == \
     DIPC_STACK_INTEGRITY)
#define DIPC_OF_PROXY(policy)                                \
    (((policy) & ~(DIPC_REGISTERS | DIPC_STACK_INTEGRITY)) | \
     (DIPC_NARROWS(policy) ? DIPC_STACK_BY_STUB : 0))

#define DIPC_PASS_WORD(passed, n, value) \
    ((passed).words[n] = DIPC_ISA_WIDEN((uint64_t)(value), sizeof(value)))
#define DIPC_PASS_FLOAT(passed, n, value)                           \
    (__builtin_memset(&(passed).floats[n], DIPC_ISA_FLOAT_FILL, 8), \
     __builtin_memcpy(&(passed).floats[n], &(value), sizeof(value)))
#define DIPC_RESULT(place, type)                            \
    __extension__({                                         \
        __typeof__((type)0) result_;                        \
        __builtin_memcpy(&result_, place, sizeof(result_)); \
        result_;                                            \
    })
#define DIPC_WORD_RESULT(passed, type) DIPC_RESULT((passed).words, type)
#define DIPC_FLOAT_RESULT(passed, type) DIPC_RESULT((passed).floats, type)

/* The C library reads strings by whole words. */
CODOMS_INLINE void
dipc_lend(unsigned reg, int writable, const volatile void *base, size_t length)
{
    const size_t before = (uintptr_t)base % 16;
    if (!length)
        codoms_clear(1U << reg);
    else if (writable)
        codoms_make(reg, CODOMS_WRITE, base, length);
    else
        codoms_make(reg, CODOMS_READ, (const char *)base - before,
                    (before + length + 15) & ~(size_t)15);
}

/* A program calls a library unawares, so it keeps its capabilities. */
CODOMS_INLINE int
dipc_loses(unsigned reg, unsigned lent, unsigned policy)
{
    return reg < lent || reg == DIPC_CAP_LIBRARY || DIPC_HIDES(policy);
}

CODOMS_INLINE void
dipc_keep_capabilities(unsigned lent, unsigned policy)
{
    _Pragma("unroll") for (unsigned reg = 0; reg < DIPC_CAP_STACK; ++reg)
    {
        if (dipc_loses(reg, lent, policy))
            codoms_push(reg);
    }
}

CODOMS_INLINE void
dipc_restore_capabilities(unsigned lent, unsigned policy)
{
    _Pragma("unroll") for (unsigned reg = DIPC_CAP_STACK; reg-- > 0;)
    {
        if (dipc_loses(reg, lent, policy))
            codoms_pop(reg);
    }
}

/* For an ISA's stub: a register that is no argument is zeroed, or left. */
#define DIPC_ARGUMENT(type, name, reg, values, n, count, policy) \
    register type name __asm__(reg);                             \
    if ((n) < (count))                                           \
        (name) = (values)[n];                                    \
    else if (DIPC_HIDES(policy))                                 \
    (name) = 0

#define DIPC_CALLER_STUB(passed, proxy, policy, inputs, floats, stacked,  \
                         lent)                                            \
    do {                                                                  \
        if (DIPC_HIDES(policy))                                           \
            codoms_clear((1U << DIPC_CAP_STACK) - (1U << (lent)));        \
        if ((policy) & DIPC_REGISTERS)                                    \
            DIPC_ISA_CALL(passed, proxy, policy, inputs, floats, stacked, \
                          DIPC_ISA_SCRATCH, DIPC_ISA_KEPT);               \
        else                                                              \
            DIPC_ISA_CALL(passed, proxy, policy, inputs, floats, stacked, \
                          DIPC_ISA_SCRATCH);                              \
    } while (0)

/* clang-format off */
#define DIPC_CALLEE_STUB(name, section, target, first, policy, outputs, floats, stacked) \
    __attribute__((visibility("hidden"))) void name(void);                    \
    __asm__(".pushsection " section ", \"ax\", @progbits\n"                   \
            ".set .Lhides, (" XPC_STRING(policy) ") & "                       \
            XPC_STRING(DIPC_REGISTER_CONFIDENTIALITY) "\n"                    \
            ".set .Loutputs, " #outputs "\n"                                  \
            ".set .Lfloats, " #floats "\n"                                    \
            ".set .Lstacked, " #stacked "\n"                                  \
            ".balign 16\n.type " #name ", @function\n" #name ":\n"            \
            first DIPC_ISA_CALLEE(target)                                     \
            ".size " #name ", . - " #name "\n.popsection")
/* clang-format on */

#define DIPC_EXPORT_STUB(domain, function, policy, ...)           \
    DIPC_NOTE(                                                    \
        entry_##function, DIPC_NOTE_ENTRY, &dipc_domain_##domain, \
        &dipc_domain_main, 1, #function,                          \
        {dipc_stub_##function, {__VA_ARGS__}, (policy) & ~DIPC_REGISTERS})

/* The linker's bounds of a library's domain, and its copy of its handle. */
struct dipc_library
{
    struct dipc_domain domain;
};

#define DIPC_BOUNDS(name)                                          \
    extern const char dipc_##name##_code[] __asm__(#name ".code"), \
        dipc_##name##_code_end[] __asm__(#name ".code_end"),       \
        dipc_##name##_data[] __asm__(#name ".data"),               \
        dipc_##name##_data_end[] __asm__(#name ".data_end")
#define DIPC_BOUNDED(name)   \
    {#name,                  \
     dipc_##name##_code,     \
     dipc_##name##_code_end, \
     dipc_##name##_data,     \
     dipc_##name##_data_end, \
     0}

/* Makes the domain if need be, and sets each address to its proxy's. */
void dipc_bind_library(struct dipc_library *library, size_t count,
                       struct dipc_entry *entries);

#define DIPC_STUBBED(stub, policy, ...) \
    {stub, {__VA_ARGS__}, DIPC_OF_PROXY(policy)}

/* A file's proxies share one domain, and so one slot of the APL cache. */
#define DIPC_BIND_LIBRARY(name, ...)                                     \
    static struct dipc_entry dipc_entries_##name[] = {__VA_ARGS__};      \
    DIPC_BOUNDS(name);                                                   \
    __attribute__((weak)) struct dipc_library dipc_library_##name = {    \
        DIPC_BOUNDED(name)};                                             \
    __attribute__((constructor(101))) static void dipc_bind_##name(void) \
    {                                                                    \
        dipc_bind_library(&dipc_library_##name,                          \
                          sizeof(dipc_entries_##name) /                  \
                              sizeof(struct dipc_entry),                 \
                          dipc_entries_##name);                          \
    }                                                                    \
    struct dipc_library

#ifdef __cplusplus
}
#endif

#endif /* XPC_STUB_PARTS_H */
