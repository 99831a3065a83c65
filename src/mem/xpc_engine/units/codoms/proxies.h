/*
 * What proxies and both kernels agree on. No program can reach any of it. As
 * core/policy.h, this is freestanding C that is also C++.
 */

#ifndef XPC_UNITS_CODOMS_PROXIES_H
#define XPC_UNITS_CODOMS_PROXIES_H

#include "mem/xpc_engine/units/codoms/policy.h"

/* NOLINTBEGIN(modernize-avoid-c-arrays) */

#define DIPC_STACKED_CAPS_MAX 4
#define DIPC_STACK_ARGUMENTS_MAX 256
#define DIPC_SPLIT_STACK_BYTES 0x100000
/* A callee with a DCS of its own gets a slice, after the thread's own entries.
 */
#define DIPC_DCS_SLICE_BYTES 0x200
#define DIPC_HOME_DCS_BYTES ((xpc_word)CODOMS_DCS_ENTRIES * CODOMS_CAP_BYTES)
#define DIPC_DCS_BYTES \
    (DIPC_HOME_DCS_BYTES + (xpc_word)DIPC_CALL_DEPTH * DIPC_DCS_SLICE_BYTES)
#define DIPC_CHAINS 64
#define DIPC_CACHE_ENTRIES 256
/* Added to a frame's `proxy`, it makes the call's end trap. */
#define DIPC_HEIR_MARK 1
#define DIPC_PROXY_BYTES_MAX 8192

struct dipc_capability
{
    xpc_word base, length, control, epoch;
};

/* A thread's stack and thread pointer in one domain. */
struct dipc_visit
{
    xpc_word tag, thread_pointer, stack_low;
    /* No call may be made with its stack pointer above this. */
    xpc_word stack_top;
    struct dipc_capability stack;
    xpc_word next, unused[7];
};

/* An entry of the kernel control stack. */
struct dipc_frame
{
    /* The proxy goes by the address that the callee returns to. */
    xpc_word proxy, return_address, stack_pointer, owner_top;
    xpc_word process, thread_pointer, owner, visit;
    struct dipc_capability return_capability, stack_capability;
    xpc_word dcs_top, dcs_base, dcs_limit, dcs_next;
    /*
     * x86 has no vectors to save, and works on its modes there. RISC-V saves
     * more, which run on into `staged`, so it stages in the next frame's.
     */
    xpc_word registers[11], modes, vectors[8];
    struct dipc_capability staged[DIPC_STACKED_CAPS_MAX];
};

/* What XPC_REG_THREAD_BLOCK points to. */
struct dipc_block
{
    xpc_word kcs_top, kcs_limit, process;
    /* The visit whose stack is in use. */
    xpc_word owner;
    xpc_word dcs_next, victim, unused[2], spills[3], miss_stack[21];
    /* Visits in chains by their tag. */
    xpc_word chains[DIPC_CHAINS];
    /* Under Linux, the visit at home. */
    struct dipc_visit home;
    /*
     * Where `dipc.emulated` loads and stores. Nothing depends on what is
     * there. One instruction must reach them, and RISC-V's reach 2 KiB.
     */
    xpc_word emulated_from[8], emulated_to[8];
    /* Visits by their hardware tag. */
    xpc_word cache[DIPC_CACHE_ENTRIES], unused_too[128];
    /* The first is no call's, and stays zero. The last is for a call that
     * finds no room. */
    struct dipc_frame frames[DIPC_CALL_DEPTH + 2];
};

/* Laid out as libxpc's struct dipc_entry. */
struct dipc_descriptor
{
    xpc_word address;
    unsigned char inputs, outputs, floats, capabilities;
    unsigned short stacked_capabilities, stack_bytes;
    xpc_word policy;
};

/* The bridge to one entry point. */
struct dipc_proxy
{
    struct dipc_descriptor target;
    xpc_word domain, process, crosses_processes;

    /* The generator finds the rest. A frame names a proxy by `back`. */
    xpc_word entry, back, end;
    /* Where the kernel sends a thread: to look for its visit again, to give up
     * before the call, and to leave it. */
    xpc_word retry, fail, unwind;
    /* The word that holds the tag of the one domain that may call. */
    xpc_word caller_tag;
};

/*
 * Linux's driver asks the generator for `count` proxies, to run from `first`.
 * The other two are physical addresses: of their struct dipc_proxy, and of
 * room for their code.
 */
struct dipc_order
{
    xpc_word count, first, proxies, code;
};

/* NOLINTEND(modernize-avoid-c-arrays) */

static inline bool
dipc_is_sound(const struct dipc_descriptor *entry, xpc_word argument_registers)
{
    return entry->inputs <= argument_registers && entry->outputs <= 2 &&
           entry->floats <= 8 && entry->capabilities <= DIPC_CAP_STACK &&
           entry->stacked_capabilities <= DIPC_STACKED_CAPS_MAX &&
           entry->stack_bytes <= DIPC_STACK_ARGUMENTS_MAX &&
           entry->stack_bytes % 8 == 0 &&
           (entry->policy & ~(xpc_word)DIPC_STACK_BY_STUB) <= DIPC_HIGH;
}

static inline bool
dipc_agree(const struct dipc_descriptor *a, const struct dipc_descriptor *b)
{
    return a->inputs == b->inputs && a->outputs == b->outputs &&
           a->floats == b->floats && a->capabilities == b->capabilities &&
           a->stacked_capabilities == b->stacked_capabilities &&
           a->stack_bytes == b->stack_bytes;
}

/* A thread can be split only where the two halves share neither stack. */
static inline bool
dipc_can_time_out(xpc_word policy)
{
    return policy & DIPC_STACK_CONFIDENTIALITY &&
           policy & DIPC_DCS_CONFIDENTIALITY;
}

#endif /* XPC_UNITS_CODOMS_PROXIES_H */
