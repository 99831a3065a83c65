#ifndef XPC_EMBEDDED_TIMING_MEMORY_SYSTEM_HH
#define XPC_EMBEDDED_TIMING_MEMORY_SYSTEM_HH

#include "embedded/timing/cache.hh"
#include "sim/xpc/recorder.hh"
#include "sim/xpc/settings.hh"

namespace xpc
{

/** Private L1s, a shared L2 and DRAM. Each method returns a latency. */
class MemorySystem
{
  public:
    MemorySystem(const Settings &settings, Recorder &recorder);

    Word lineOf(PhysAddr address) const { return raw(address) >> lineShift; }

    Cycle fetch(CoreId core, PhysAddr address);
    Cycle access(CoreId core, PhysAddr address, bool store);
    /** A page walker's read, which starts at the L2. */
    Cycle walk(PhysAddr address) { return fromL2(lineOf(address)); }

  private:
    struct Dram
    {
        Cycle rowHit, rowMiss;
        Word rowLines;
        std::vector<Word> openRows; // by bank
    };

    static Dram describeDram(const Settings &settings);

    Cycle fromL2(Word line);
    /** Returns whether another core had the line. */
    bool snoop(CoreId core, Word line, bool store);

    unsigned lineShift;
    Cycle l1iLatency, l1dLatency, l2Latency, l2Response;
    std::vector<Cache> l1i, l1d;
    Cache l2;
    Dram dram;
    Word &l1iMisses, &l1dMisses, &l2Misses;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_MEMORY_SYSTEM_HH
