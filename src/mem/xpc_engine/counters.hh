#ifndef XPC_ENGINE_COUNTERS_HH
#define XPC_ENGINE_COUNTERS_HH

#include <array>

#include "mem/xpc_engine/types.hh"

namespace xpc
{

enum class Counter : std::uint8_t
{
    Calls,
    Returns,
    Swaps,
    MaskWrites,
    Prefetches,
    CacheHits,
    CacheMisses,
    Faults,
    SpaceSwitches,
    ItlbMisses,
    DtlbMisses,
    TlbFlushes,
    WalkReads,
    WalkCycles,
    Replays,
    Crossings,
    AplHits,
    AplMisses,
    Denials,
    CapabilityOps,
    CapabilityRefetches,
    Vmfuncs,
    EptWalks,
    EptpLoads,
    EptpEvictions,
    Syscalls,
    Traps,
    RootWrites,
    ThreadPointerWrites,
    Ipis,
    AssumedCycles,
    XcallRootCycles,
    Count,
};

constexpr std::size_t NumCounters = raw(Counter::Count);

struct CounterInfo
{
    const char *name;
    const char *meaning;
};

/** In the order of Counter. The names are those of results and of stats. */
constexpr std::array<CounterInfo, NumCounters> CounterTable = {{
    {"xcalls", "xcall instructions that made a call"},
    {"xrets", "xret instructions completed"},
    {"swapsegs", "swapseg instructions completed"},
    {"mask_writes", "writes to seg-mask"},
    {"prefetches", "xcall instructions with a negative id"},
    {"engine_cache_hits", "calls whose x-entry was in the engine cache"},
    {"engine_cache_misses", "calls whose x-entry was not in the engine cache"},
    {"faults", "faults taken to the kernel"},
    {"space_switches", "changes of address space"},
    {"itlb_misses", "page walks for instruction fetch"},
    {"dtlb_misses", "page walks for loads and stores"},
    {"tlb_flushes", "flushes of the untagged TLBs"},
    {"walk_reads", "memory reads made by page walks"},
    {"walk_cycles", "cycles with a page walk under way"},
    {"replays", "recorded paths replayed"},
    {"crossings", "transfers of control between domains"},
    {"apl_hits", "checks that found both domains in the APL cache"},
    {"apl_misses", "exceptions to refill the APL cache"},
    {"denials", "accesses and transfers that CODOMs refused"},
    {"capability_ops", "capability instructions completed"},
    {"capability_refetches", "flushes to check an access again"},
    {"vmfuncs", "VMFUNC instructions completed"},
    {"ept_walks", "page walks made under an EPT"},
    {"eptp_loads", "servers put in an EPTP list"},
    {"eptp_evictions", "servers taken out of a full EPTP list"},
    {"syscalls", "system calls, the add-on's own and fastcalls too"},
    {"traps", "entries to the kernel from a program"},
    {"root_writes", "writes of the page-table root, by any instruction"},
    {"thread_pointer_writes", "writes of the thread pointer, likewise"},
    {"ipis", "interrupts sent to other cores"},
    {"assumed_cycles", "cycles spent waiting for a price"},
    {"xcall_root_cycles", "those that xcall and xret spent on the root"},
}};

constexpr const char *
nameOf(Counter counter)
{
    return CounterTable[raw(counter)].name;
}

/** One core's event counts, which only ever grow. */
struct Counters
{
    std::array<Word, NumCounters> values{};

    Word &operator[](Counter c) { return values[raw(c)]; }
    Word operator[](Counter c) const { return values[raw(c)]; }
};

} // namespace xpc

#endif // XPC_ENGINE_COUNTERS_HH
