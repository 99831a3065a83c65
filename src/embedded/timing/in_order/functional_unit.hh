#ifndef XPC_EMBEDDED_TIMING_IN_ORDER_FUNCTIONAL_UNIT_HH
#define XPC_EMBEDDED_TIMING_IN_ORDER_FUNCTIONAL_UNIT_HH

#include <array>

#include "embedded/timing/in_order/packing.hh"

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
        if (time >= stalledUntil)
            return time;
        for (Word at = first; at != count; ++at) {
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
        if (time >= stalledUntil) {
            first = count;
            stalled = 0;
        } else {
            for (; stalls[first % stalls.size()].end <= time; ++first)
                stalled -= stalls[first % stalls.size()].length();
        }
        return time + latency + stalled;
    }

    /** Micro-ops leave in order. */
    void release(Cycle reached, Cycle left)
    {
        if (left > reached) {
            stalls[count++ % stalls.size()] = {reached, left};
            stalled += left - reached;
            stalledUntil = left;
        }
    }

    /** Nothing will issue before `floor`. */
    void transfer(Packing &packing, Cycle floor)
    {
        packing.time(free, floor);
        while (first != count && stalls[first % stalls.size()].end <= floor)
            ++first;
        Word left = count - first;
        packing.number(left);
        count = first + left;
        stalled = stalledUntil = 0;
        for (Word at = first; at != count; ++at) {
            Stall &stall = stalls[at % stalls.size()];
            packing.time(stall.begin, floor);
            packing.time(stall.end);
            stalled += stall.length();
            stalledUntil = stall.end;
        }
    }

  private:
    struct Stall
    {
        Cycle begin, end;

        Cycle length() const { return end - begin; }
    };

    Cycle free = 0;
    /** Those from `first` on were not over when it last took a micro-op, so
     * there are no more than its depth. */
    std::array<Stall, 16> stalls{};
    Word first = 0, count = 0;
    /** Their total length, and the end of the last. */
    Cycle stalled = 0, stalledUntil = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_IN_ORDER_FUNCTIONAL_UNIT_HH
