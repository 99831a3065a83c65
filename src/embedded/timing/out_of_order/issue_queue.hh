#ifndef XPC_EMBEDDED_TIMING_OUT_OF_ORDER_ISSUE_QUEUE_HH
#define XPC_EMBEDDED_TIMING_OUT_OF_ORDER_ISSUE_QUEUE_HH

#include <vector>

#include "embedded/timing/out_of_order/shape.hh"

namespace xpc
{

/**
 * The issue queue and the units behind it, as a calendar of the cycles to
 * come. Micro-ops book it in program order, so the older has the first choice.
 */
class IssueQueue
{
  public:
    explicit IssueQueue(const OutOfOrderShape &shape)
        : units(shape.units), width(shape.issueWidth),
          entries(shape.issueQueue)
    {}

    /** Returns when it has room. Times must not fall from call to call. */
    Cycle enter(Cycle time)
    {
        if (time > today)
            passTo(time);
        while (waiting >= entries)
            passTo(today + 1);
        return today;
    }

    /** Returns when the micro-op that has entered issues. */
    Cycle issue(Cycle ready, const OutOfOrderShape::Timing &timing)
    {
        const std::size_t pool = raw(timing.pool);
        Cycle time = std::max(ready, today);
        for (;; ++time) {
            Day &day = at(time);
            if (day.issued < width && day.busy[pool] < units[pool]) {
                ++day.issued;
                ++day.busy[pool];
                break;
            }
        }
        for (Cycle later = 1; !timing.pipelined && later < timing.latency;
             ++later)
            ++at(time + later).busy[pool];
        return time;
    }

    /** Its entry is free again at this time, which comes after its issue. */
    void leave(Cycle time)
    {
        ++at(time).leaving;
        ++waiting;
    }

  private:
    static constexpr Cycle Days = 1 << 13;

    struct Day
    {
        std::array<std::uint8_t, NumPools> busy;
        std::uint8_t issued;
        Word leaving;
    };

    // Nothing enters while one micro-op is further ahead than the calendar.
    Day &at(Cycle time)
    {
        if (__builtin_expect(time - today >= Days, 0))
            passTo(time - Days + 1);
        horizon = std::max(horizon, time);
        return days[time % Days];
    }

    void passTo(Cycle time)
    {
        for (const Cycle end = std::min(time, horizon + 1); today < end;) {
            days[today % Days] = {};
            waiting -= days[++today % Days].leaving;
        }
        today = time;
    }

    const std::array<std::uint8_t, NumPools> units;
    const Word width, entries;
    std::vector<Day> days = std::vector<Day>(Days);
    /** All days before the one, and after the other, are blank. */
    Cycle today = 0, horizon = 0;
    Word waiting = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_OUT_OF_ORDER_ISSUE_QUEUE_HH
