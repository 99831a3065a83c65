/*
 * dIPC's source annotations. Each leaves a record in an ELF section, which
 * libxpc's loader acts on before main. A record that it cannot honour ends
 * the program.
 */

#ifndef XPC_ANNOTATIONS_H
#define XPC_ANNOTATIONS_H

#include "xpc/dipc.h"

#ifdef __cplusplus
extern "C" {
#endif

struct dipc_domain
{
    const char *name;
    const char *code, *code_end, *data, *data_end;
    /* Its owner's handle, once main runs. */
    dipc_handle handle;
};

struct dipc_note
{
    enum
    {
        DIPC_NOTE_DOMAIN,
        DIPC_NOTE_PERMISSION,
        DIPC_NOTE_ENTRY,
        DIPC_NOTE_IMPORT
    } kind;
    struct dipc_domain *domain, *other;
    /* A permission, or whether an entry is for other processes too. */
    unsigned value;
    const char *name;
    struct dipc_entry entry;
    void *variable;
};

/* Whatever has no annotation, libc included, is in the domain `main`. */
extern struct dipc_domain dipc_domain_main;

#define DIPC_HANDLE(domain) (dipc_domain_##domain.handle)

#define DIPC_NOTE(identifier, ...)                                      \
    __attribute__((                                                     \
        used, retain, section("dipc_notes"),                            \
        aligned(8))) static struct dipc_note dipc_note_##identifier = { \
        __VA_ARGS__}

/* A section's part from this file starts and ends on a page boundary. */
#define DIPC_SECTION(section, flags, fill)                           \
    __asm__(".pushsection " #section ", \"" flags "\", @progbits\n"  \
            ".subsection 1\n.balign 4096, " #fill "\n.popsection");  \
    extern const char section##_start[] __asm__("__start_" #section) \
        __attribute__((weak)),                                       \
        section##_end[] __asm__("__stop_" #section) __attribute__((weak))

/* Declare a domain, in each file that names it. */
#define DIPC_DOMAIN(name)                                           \
    DIPC_SECTION(dipc_code_##name, "ax", 0x90);                     \
    DIPC_SECTION(dipc_data_##name, "aw", 0);                        \
    __attribute__((weak)) struct dipc_domain dipc_domain_##name = { \
        #name,                                                      \
        dipc_code_##name##_start,                                   \
        dipc_code_##name##_end,                                     \
        dipc_data_##name##_start,                                   \
        dipc_data_##name##_end,                                     \
        0};                                                         \
    DIPC_NOTE(domain_##name, DIPC_NOTE_DOMAIN, &dipc_domain_##name, \
              &dipc_domain_main)

/* Put a function, or a variable that is not const, in a domain. */
#define DIPC_CODE(domain) \
    __attribute__((noinline, used, section("dipc_code_" #domain)))
#define DIPC_DATA(domain) __attribute__((used, section("dipc_data_" #domain)))

/* Code in `from` gets CODOMS_CALL, CODOMS_READ or CODOMS_WRITE to `to`. */
#define DIPC_PERMISSION(from, to, permission)                 \
    DIPC_NOTE(permission_##from##_##to, DIPC_NOTE_PERMISSION, \
              &dipc_domain_##from, &dipc_domain_##to, (permission))

#define DIPC_OFFER(domain, function, open, policy, ...)                 \
    DIPC_NOTE(entry_##function, DIPC_NOTE_ENTRY, &dipc_domain_##domain, \
              &dipc_domain_main, open, #function,                       \
              {(dipc_function *)(function), {__VA_ARGS__}, (policy)})

/*
 * An entry, named after its function, with the callee's policy. The rest are
 * the members of its signature. Only DIPC_EXPORT's is for other processes.
 */
#define DIPC_ENTRY(domain, function, policy, ...) \
    DIPC_OFFER(domain, function, 0, policy, __VA_ARGS__)
#define DIPC_EXPORT(domain, function, policy, ...) \
    DIPC_OFFER(domain, function, 1, policy, __VA_ARGS__)

/*
 * Point a variable at a proxy that `domain` may call, for the entry `name` of
 * this process or else of any other, with the caller's policy.
 */
#define DIPC_IMPORT(domain, variable, name, policy, ...)                    \
    DIPC_NOTE(import_##variable, DIPC_NOTE_IMPORT, &dipc_domain_##domain,   \
              &dipc_domain_main, 0, #name, {NULL, {__VA_ARGS__}, (policy)}, \
              (void *)&(variable))

#ifdef __cplusplus
}
#endif

#endif /* XPC_ANNOTATIONS_H */
