#ifndef XPC_SIM_TLB_TLB_MODEL_HH
#define XPC_SIM_TLB_TLB_MODEL_HH

#include <unordered_map>

#include "mem/xpc_engine/core/hart.hh"
#include "sim/xpc/kernel/kernel_memory.hh"
#include "sim/xpc/measure/prices.hh"

namespace xpc
{

/** A fully associative set of keys, with least-recently-used replacement. */
class LruSet
{
  public:
    explicit LruSet(Word capacity) : capacity(capacity) {}
    LruSet(const LruSet &) = delete;
    LruSet &operator=(const LruSet &) = delete;

    bool touch(Word key)
    {
        Word &guess = guesses[(key ^ key >> 41) % guesses.size()];
        if (guess >= entries.size() || entries[guess].key != key) {
            const auto found = places.find(key);
            if (found == places.end())
                return false;
            guess = found->second;
        }
        entries[guess].used = ++clock;
        return true;
    }

    void insert(Word key);

    template <typename Predicate>
    void eraseIf(Predicate doomed)
    {
        for (Word place = entries.size(); place-- > 0;) {
            if (doomed(entries[place].key))
                erase(place);
        }
    }

  private:
    struct Entry
    {
        Word key, used;
    };

    void erase(Word place);

    Word capacity, clock = 0;
    std::vector<Entry> entries;
    std::unordered_map<Word, Word> places;
    /** Where keys were last found. They only save the host a search. */
    std::array<Word, 512> guesses{};
};

/**
 * Places in physical memory for page tables. Syscall emulation
 * keeps translations on the host, so these hold nothing: they give a walk
 * the addresses, and thus the cache behaviour, of a real one.
 */
class ShadowTables
{
  public:
    static constexpr unsigned LevelBits = 9;

    ShadowTables(KernelMemory &memory, unsigned levels)
        : memory(memory), levels(levels)
    {}

    /** The descriptor at a level, of which 0 is the last. */
    PhysAddr descriptor(ProcessId process, VirtAddr address, unsigned level);

    void transfer(Archive &archive) { archive(tables); }

    KernelMemory &memory;
    const unsigned levels;

  private:
    std::map<std::pair<unsigned, Word>, PhysAddr> tables;
};

/** The entries of the first-level TLB that serves an access. */
Word firstLevelEntries(const Settings &settings, Access access);
/** 0 if there is no L2 TLB. */
Cycle l2TlbLatency(const Settings &settings);

/** One core's TLBs and walk cache. They decide timing, never an address. */
class TlbModel
{
  public:
    /** A miss: reads that the simulator makes one after another. */
    struct Walk
    {
        ProcessId process;
        VirtAddr address;
        Access access;
        Word flushesBefore;
        std::vector<PhysAddr> reads;
        /** What the units add after them. */
        Cycle secondLevel = 0;
    };

    TlbModel(const Settings &settings, ShadowTables &tables, Hart &hart,
             Bill &bill);

    bool hits(ProcessId process, VirtAddr address, Access access)
    {
        const Page page{raw(address) >> PageShift, process};
        Page &last = lastHit[access == Access::Fetch];
        if (page == last)
            return true;
        if (enabled && !tlb(access).touch(key(process, address, 0)))
            return false;
        last = page;
        return true;
    }

    /** After a miss: whether the L2 TLB has the page, and has passed it on. */
    bool hitsL2(ProcessId process, VirtAddr address, Access access);

    Walk beginWalk(ProcessId process, VirtAddr address, PhysAddr physical,
                   Access access);
    /** What CR3 would hold. */
    PhysAddr topTable(ProcessId process) const
    {
        return tables.descriptor(process, {}, tables.levels - 1);
    }

    /** `took` is the time of its reads. A walk that a flush overtook leaves no
     * entry. */
    void finishWalk(const Walk &walk, Cycle took);

    /** The core now runs in another address space. */
    void switchSpace();

    /** The span of address space under one descriptor, with its process, or
     * with 0 if it is global. */
    static Word key(ProcessId process, VirtAddr address, unsigned level)
    {
        Word owner = Shared;
        Word low = raw(address) & ((Word{1} << AddressBits) - 1);
        if (!inGlobalWindow(raw(address))) {
            const Reserved *reserved = Reserved::at(raw(address));
            owner = reserved && reserved->global ? 0 : raw(process);
            if (reserved && reserved->large)
                low -= low % (PageBytes << ShadowTables::LevelBits);
        }
        return owner << AddressBits |
               low >> (PageShift + level * ShadowTables::LevelBits);
    }

    const bool enabled;
    /** To ask the L2 TLB, if there is one, whether or not a walk follows. */
    const Cycle l2Latency;

  private:
    static constexpr Word AddressBits = 48;
    /** The one tag of the global address space. */
    static constexpr Word Shared = 0xffff;

    using Page = std::pair<Word, ProcessId>;
    static constexpr Page NoPage{~Word{0}, {}};

    static bool inLargePage(VirtAddr address)
    {
        const Reserved *reserved = Reserved::at(raw(address));
        return reserved && reserved->large;
    }

    LruSet &tlb(Access access)
    {
        return access == Access::Fetch ? itlb : dtlb;
    }

    bool tagged;
    ShadowTables &tables;
    Hart &hart;
    Counters &counters;
    Bill &bill;
    LruSet itlb, dtlb, l2, walkCache;
    /** Of data and of code. It is already the most recent, so to hit again
     * changes nothing. */
    std::array<Page, 2> lastHit{NoPage, NoPage};
};

} // namespace xpc

#endif // XPC_SIM_TLB_TLB_MODEL_HH
