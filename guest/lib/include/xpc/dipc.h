/*
 * dIPC's objects, as in its paper's Table 2. A program that includes this runs
 * in the global address space, with CODOMs on. A handle is positive, and a
 * function that fails returns a negative XPC_E code.
 */

#ifndef XPC_DIPC_H
#define XPC_DIPC_H

#include "xpc/codoms.h"
#include "xpc/xpc.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifndef XPC_LEAVE_PLACEMENT
__attribute__((used, retain,
               section("xpc_uses_domains"))) static const char dipc_used = 1;
#endif

typedef long dipc_handle;

/* Domains. Permissions are CODOMS_NIL to CODOMS_OWNER. */

dipc_handle dom_default(void);
dipc_handle dom_create(void);
dipc_handle dom_copy(dipc_handle domain, unsigned permission);

/* Zeroed pages, or NULL. `protection` is as for mmap. */
void *dom_mmap(dipc_handle domain, size_t size, int protection);

/* Pages that hold capabilities and nothing else, or NULL. */
struct codoms_slot *dom_mmap_storage(dipc_handle domain, size_t size);

int dom_remap(dipc_handle to, dipc_handle from, const void *start,
              size_t size);

/* Grants */

dipc_handle grant_create(dipc_handle source, dipc_handle target);
int grant_revoke(dipc_handle grant);

/* Entries */

struct dipc_signature
{
    /* General registers each way, and vector and capability registers both. */
    uint8_t inputs, outputs, floats, capabilities;
    /* Arguments on the capability stack, and on the data stack. */
    uint16_t stacked_capabilities, stack_bytes;
};

typedef void dipc_function(void);

struct dipc_entry
{
    dipc_function *address;
    struct dipc_signature signature;
    /* Any of the isolation properties, DIPC_LOW or DIPC_HIGH. */
    uint64_t policy;
};

dipc_handle entry_register(dipc_handle domain, size_t count,
                           const struct dipc_entry *entries);

/*
 * Returns a domain of proxies, and sets each address to its proxy's. Once a
 * domain has a grant to it, that domain can call them as C functions.
 */
dipc_handle entry_request(dipc_handle entries, size_t count,
                          struct dipc_entry *wanted);

/* Names */

/*
 * Let a process, by its number, or DIPC_ANYONE, take a copy of a handle. Under
 * Linux the name is a Unix socket's: a path if it begins with a slash.
 */
int dipc_publish(const char *name, dipc_handle handle, int process);

/* Wait for a name. */
dipc_handle dipc_resolve(const char *name);

/*
 * Resolve a name of entries, request them, and let `caller` call them. Returns
 * the grant.
 */
dipc_handle dipc_import(const char *name, dipc_handle caller, size_t count,
                        struct dipc_entry *wanted);

/* Only under Linux */

/* A file descriptor, from which that process can take a copy of the handle. */
int dipc_to_file(dipc_handle handle, int process);
dipc_handle dipc_from_file(int file);

/*
 * The program that this thread next runs by exec joins the global address
 * space, if it is position-independent. One that includes this header does so
 * anyway.
 */
void dipc_enable_next_exec(void);

/* Failures */

/*
 * A call that was unwound returns zeros. This says why, once: XPC_EDEAD,
 * XPC_ETIMEOUT, XPC_ENOSPACE or XPC_EFAULT. Unless the policy saves the
 * caller's registers they are lost, so call through dipc_invoke.
 */
int dipc_error(void);

/* Call a proxy from the default domain, and keep C's registers in any case. */
struct xpc_reply dipc_invoke(dipc_function *proxy, long a0, long a1, long a2);

/*
 * The same, but after so many cycles the thread is split: the caller gets
 * XPC_ETIMEOUT, and the callee runs on until it returns. The policy must keep
 * both stacks confidential.
 */
struct xpc_reply dipc_invoke_within(uint64_t cycles, dipc_function *proxy,
                                    long a0, long a1, long a2);

#ifdef __cplusplus
}
#endif

#endif /* XPC_DIPC_H */
