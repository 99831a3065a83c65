#ifndef XPC_EMBEDDED_TIMING_MEMORY_SYSTEM_HH
#define XPC_EMBEDDED_TIMING_MEMORY_SYSTEM_HH

#include "embedded/timing/cache.hh"
#include "embedded/timing/dram.hh"
#include "embedded/timing/stride_prefetcher.hh"
#include "sim/xpc/measure/recorder.hh"

namespace xpc
{

/** Private L1s, a shared L2 or private ones, perhaps an L3, and DRAM. An
 * access that starts at a time returns when its answer comes. */
class MemorySystem
{
  public:
    MemorySystem(const Settings &settings, Recorder &recorder);

    Word lineBytes() const { return Word{1} << lineShift; }
    Cycle fetchHitCycles() const { return l1i.latency; }

    Cycle fetch(CoreId core, PhysAddr address, Cycle start)
    {
        const Cache::Line *line = l1i.caches[core].touch(lineOf(address));
        return line ? std::max(start + l1i.latency, line->arrival)
                    : fetchMiss({core, lineOf(address)}, start);
    }
    /** Prefetchers learn from `pc`, unless it is 0. */
    Cycle access(CoreId core, PhysAddr address, bool store, Cycle start,
                 Word pc = 0)
    {
        if (const Span &span = blocked[core];
            __builtin_expect(start < span.until, 0) && start >= span.from)
            start = span.until;
        Cache::Line *line = l1d.caches[core].touch(lineOf(address));
        if (!line || (store && !line->exclusive) || line->prefetched)
            return accessSlowly({core, lineOf(address), pc, store}, line,
                                start);
        return hit(*line, store, start);
    }
    /** A page walker's read. */
    Cycle walk(CoreId core, PhysAddr address, Cycle start)
    {
        return walksThroughL1 ? access(core, address, false, start)
                              : from(0, {core, lineOf(address)}, start);
    }

  private:
    struct Request
    {
        CoreId core;
        Word line;
        Word pc = 0;
        bool store = false;
    };

    struct Level
    {
        Level(const Settings &settings, Recorder &recorder,
              const std::string &name, bool shared);

        Cache &of(CoreId core) { return caches[caches.size() > 1 ? core : 0]; }
        /** Reads the parameters that only an L1D and an L2 have. */
        void addQueues(const Settings &settings, const std::string &name);
        /** Time a miss once it and so many `spare` ones have an MSHR. */
        template <typename Miss>
        Cycle withMshr(CoreId core, unsigned spare, Cycle start, Miss miss);

        /** One, or one for each core. */
        std::vector<Cache> caches;
        Cycle latency, response;
        Word &misses;
        /** For each core, if the level has any: when its MSHRs come free, in
         * order, and its prefetcher. */
        std::vector<std::vector<Cycle>> mshrs;
        std::vector<StridePrefetcher> prefetchers;
    };

    struct Span
    {
        Cycle from = 0, until = 0;
    };

    /** Of the other cores' copies of a line. */
    struct Copies
    {
        bool any = false, dirty = false;
        /** A cache answers only once it has the line itself. */
        Cycle arrival = 0;
    };

    Word lineOf(PhysAddr address) const { return raw(address) >> lineShift; }
    Cycle hit(Cache::Line &line, bool store, Cycle start)
    {
        line.dirty |= store;
        // gem5 counts a wait for a line that is on its way as a miss.
        if (__builtin_expect(line.arrival > start, 0))
            ++l1d.misses;
        return std::max(start + l1d.latency, line.arrival);
    }
    /** An L1D takes no access while all its MSHRs are in use. */
    void block(CoreId core, Cycle from, Cycle answer);
    Cycle fetchMiss(const Request &request, Cycle start);
    Cycle accessSlowly(const Request &request, Cache::Line *line, Cycle start);
    Cache::Line *fillL1d(const Request &request, Cache::Line *line,
                         unsigned spare, Cycle start);
    Copies snoop(const Request &request);
    Cycle fromOtherCore(const Request &request, Copies copies, Cycle start);

    /** These go by an index of `outer`. */
    Cycle from(unsigned depth, const Request &request, Cycle start);
    Cache::Line *bring(unsigned depth, const Request &request, unsigned spare,
                       Cycle start);
    Cache::Line *fill(unsigned depth, CoreId core, Word line, Cycle time);
    void writeBack(unsigned depth, CoreId core, Word line, Cycle time);

    /** `bring` gets each line that the level's prefetcher wants. */
    template <typename Bring>
    void prefetch(Level &level, Request request, Bring bring);

    unsigned lineShift;
    bool walksThroughL1;
    Level l1i, l1d;
    /** By core: when its L1D last took no access at all, not even a hit. */
    std::vector<Span> blocked;
    /** The L2, and any L3. */
    std::vector<Level> outer;
    Dram dram;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_MEMORY_SYSTEM_HH
