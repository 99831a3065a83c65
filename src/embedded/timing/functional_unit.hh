#ifndef XPC_EMBEDDED_TIMING_FUNCTIONAL_UNIT_HH
#define XPC_EMBEDDED_TIMING_FUNCTIONAL_UNIT_HH

#include "embedded/timing/micro_op.hh"

namespace xpc
{

/** A pipeline that stops as a whole while the micro-op at its end waits to
 * leave. */
class FunctionalUnit
{
  public:
    /** The first cycle from `time` on in which it takes a micro-op. */
    Cycle accepts(Cycle time) const
    {
        time = std::max(time, free);
        for (unsigned at = recentStalls(time); at != count; ++at) {
            const Stall &stall = stalls[at % stalls.size()];
            if (stall.begin <= time)
                time = std::max(time, stall.end);
        }
        return time;
    }

    /** Returns when the micro-op reaches the end. */
    Cycle take(Cycle time, Cycle latency, Cycle occupancy)
    {
        free = time + occupancy;
        Cycle end = time + latency;
        for (unsigned at = recentStalls(time); at != count; ++at)
            end += stalls[at % stalls.size()].end -
                   stalls[at % stalls.size()].begin;
        return end;
    }

    void release(Cycle reached, Cycle left)
    {
        if (left > reached)
            stalls[count++ % stalls.size()] = {reached, left};
    }

  private:
    struct Stall
    {
        Cycle begin, end;
    };

    /** The first of those that are not over by then. No more than its depth
     * can be ahead. */
    unsigned recentStalls(Cycle time) const
    {
        unsigned first = count;
        while (count - first < stalls.size() &&
               stalls[(first - 1) % stalls.size()].end > time)
            --first;
        return first;
    }

    Cycle free = 0;
    std::array<Stall, 16> stalls{};
    unsigned count = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_FUNCTIONAL_UNIT_HH
