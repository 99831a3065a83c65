#ifndef XPC_BINDING_STALL_HH
#define XPC_BINDING_STALL_HH

#include <functional>
#include <utility>
#include <vector>

#include "sim/cur_tick.hh"
#include "sim/eventq.hh"
#include "sim/xpc/measure/prices.hh"

namespace xpc
{

class Core;

/**
 * Makes one of gem5's cores pay its Bill. A timing CPU waits for the
 * translation of its next fetch. The atomic one has its next cycle put off.
 */
class Stall
{
  public:
    /** What makes the CPU fetch again after the event. */
    enum class Refetch : std::uint8_t
    {
        Commit,
        Fault,
        Nothing
    };

    explicit Stall(Core &core);

    /** Returns when the one before retired. */
    Cycle retired(Word pc, Cycle now)
    {
        lastPc = pc;
        return lastButOne = std::exchange(last, now);
    }
    /** When the instruction before the one that is committing retired. */
    Cycle since() const;

    void note(Priced event, Refetch refetch = Refetch::Commit);
    void settle(Refetch refetch = Refetch::Commit);

    bool holdsFetch() const
    {
        return gem5::curTick() < until && gem5::curTick() >= from;
    }
    /** Do this once fetch may go on, telling it whether the CPU still waits.
     */
    void hold(std::function<void(bool)> fetch);
    /** Do this so many cycles from now. */
    void after(Cycle cycles, const std::function<void()> &action);
    void delayAtomic(Cycle cycles);

    bool busy() const { return waiting != 0; }

    Bill &bill;

  private:
    void at(gem5::Tick when, const std::function<void()> &action);

    Core &core;
    Word lastPc = 0;
    Cycle last = 0, lastButOne = 0;
    gem5::Tick from = 0, until = 0;
    std::vector<std::function<void(bool)>> held;
    unsigned waiting = 0;
};

} // namespace xpc

#endif // XPC_BINDING_STALL_HH
