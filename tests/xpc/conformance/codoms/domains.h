/* For cases about CODOMs and dIPC. Including it turns CODOMs on. */

#ifndef XPC_TESTS_DOMAINS_H
#define XPC_TESTS_DOMAINS_H

#include <xpc/dipc.h>

#include "../case.h"

#define READ_WRITE (PROT_READ | PROT_WRITE)
#define ANYTHING (READ_WRITE | PROT_EXEC)

static inline dipc_handle
checked(dipc_handle handle)
{
    CHECK(handle > 0);
    return handle;
}

static inline dipc_handle
allow(dipc_handle from, dipc_handle to, unsigned permission)
{
    return checked(grant_create(from, dom_copy(to, permission)));
}

static inline char *
own_pages(size_t size)
{
    char *const pages = dom_mmap(dom_default(), size, ANYTHING);
    CHECK(pages);
    return pages;
}

/* A domain with a page of data, whose first byte is 42, and a copy of the
 * probes. */
struct domain
{
    dipc_handle handle;
    char *code, *data;
};

/* Its code can return to the default domain, which has no right to it. */
static inline struct domain
new_domain(void)
{
    char *const pages = own_pages(2 * PAGE);
    const struct domain domain = {checked(dom_create()), pages, pages + PAGE};
    memcpy(domain.code, probes, (size_t)(JUMP + 1) * PROBE_BYTES);
    /* An entry point that returns at once. */
    *(uint32_t *)domain.code = ASM(0xd65f03c0, 0xc3, 0x8067);
    domain.data[0] = 42;
    CHECK_EQ(dom_remap(domain.handle, dom_default(), pages, 2 * PAGE), XPC_OK);
    allow(domain.handle, dom_default(), CODOMS_READ);
    return domain;
}

/* The same, with probes that the default domain can run. */
static inline struct domain
new_actor(void)
{
    const struct domain actor = new_domain();
    allow(dom_default(), actor.handle, CODOMS_READ);
    return actor;
}

static const struct domain here = {0, (char *)probes};

/* The cause of a probe's fault in a domain, or 0. Only a jump may fault
 * elsewhere, at its target. */
static inline long
outcome(struct domain in, unsigned number, long operand, long aux, long third)
{
    struct attempt a = {in.code + (size_t)number * PROBE_BYTES, operand, aux,
                        third};
    if (xpc_try(run_attempt, &a, &a.fault))
        CHECK_EQ(a.fault.pc,
                 number == JUMP ? operand : (long)a.code + PROBE_OFFSET);
    return (long)a.fault.cause;
}

#define EXPECT(cause, in, number, operand, aux, third) \
    CHECK_EQ(outcome(in, number, (long)(operand), (long)(aux), third), cause)
#define EXPECT_LOAD(cause, in, address) EXPECT(cause, in, LOAD, address, 0, 0)
#define EXPECT_STORE(cause, in, address) \
    EXPECT(cause, in, STORE, address, 42, 0)
#define EXPECT_JUMP(cause, in, address) EXPECT(cause, in, JUMP, address, 0, 0)
#define EXPECT_MAKE(cause, in, how, base, length) \
    EXPECT(cause, in, XPC_OP_CAP_MAKE, how, base, length)

#define FOR_READING CODOMS_RIGHT(CODOMS_READ)
#define FOR_WRITING CODOMS_RIGHT(CODOMS_WRITE)

/* dIPC */

#define ENTRY(name) static long name(long a0, long a1, long a2)

static const struct dipc_signature usual = {
    .inputs = 3, .outputs = 1, .capabilities = 1};

static inline void
offer_as(const char *name, void *function, struct dipc_signature signature,
         uint64_t policy)
{
    const struct dipc_entry entry = {(dipc_function *)function, signature,
                                     policy};
    CHECK_EQ(dipc_publish(name, entry_register(dom_default(), 1, &entry),
                          DIPC_ANYONE),
             XPC_OK);
}

#define OFFER(function) \
    offer_as(#function, (void *)(function), usual, DIPC_LOW)

static inline dipc_function *
import_as(const char *name, struct dipc_signature signature, uint64_t policy)
{
    struct dipc_entry entry = {NULL, signature, policy};
    checked(dipc_import(name, dom_default(), 1, &entry));
    return entry.address;
}

static inline dipc_function *
import(const char *name, uint64_t policy)
{
    return import_as(name, usual, policy);
}

static inline long
invoke(dipc_function *proxy, long a0)
{
    const struct xpc_reply reply = dipc_invoke(proxy, a0, 0, 0);
    CHECK_EQ(reply.status, XPC_OK);
    return reply.value;
}

/* The call must end in a crash of its callee, for this cause. */
#define CHECK_CRASH(wanted, proxy, a0)                                    \
    do {                                                                  \
        struct xpc_fault fault_;                                          \
        CHECK_EQ(dipc_invoke(proxy, (long)(a0), 0, 0).status, XPC_EDEAD); \
        CHECK_EQ(xpc_collect_fault(&fault_), XPC_OK);                     \
        CHECK_EQ(fault_.cause, wanted);                                   \
    } while (0)

#endif /* XPC_TESTS_DOMAINS_H */
