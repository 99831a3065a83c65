#ifndef XPC_SIM_MEASURE_PRICES_HH
#define XPC_SIM_MEASURE_PRICES_HH

#include "mem/xpc_engine/core/program.hh"
#include "mem/xpc_engine/isa/convention.hh"

namespace xpc
{

/** The events that have a price. See docs/prices.md. */
enum class Priced : std::uint8_t
{
    Nothing,
    Trap,
    TrapReturn,
    Swapgs,
    RootWrite,
    ThreadPointer,
};

/** The machine's one table. */
struct Prices
{
    Prices(const Convention &isa, const Settings &settings);

    /** The event's whole latency, or 0 for as simulated. */
    Cycle of(Priced event) const { return latencies[raw(event)]; }
    /** Whether the event may hold up the next fetch, which there must then be.
     */
    bool delays(Priced event) const
    {
        return of(event) || (event == Priced::RootWrite && untaggedSwitch);
    }

    std::array<Cycle, raw(Priced::ThreadPointer) + 1> latencies;
    /** These come on top of what is simulated. */
    Cycle untaggedSwitch, ipi;
};

/** How long a core takes over a flush of its pipeline, if nothing misses. */
struct Flush
{
    /** From the commit to the next fetch, and from there to the next commit.
     */
    Cycle redirect = 0, refill = 0;
    /** Whether the ISA's own write of the thread pointer makes one. */
    bool byThreadPointer = false;
};

/**
 * What one core owes. An event is paid for by holding back the fetch that
 * follows it, for so long that the next instruction retires when the price
 * says. So what is simulated anyway is not paid twice, and misses after the
 * event still add to it.
 */
class Bill
{
  public:
    Bill(const Prices &prices, Hart &hart)
        : prices(prices), counters(hart.counters), extra(hart.owed)
    {}

    /** Count an event. The instruction before it retired at `since`. */
    void note(Priced event, Cycle since);

    /** One of the engine's instructions has redirected. */
    void afterCommit(const Program &program, const Transfer &transfer,
                     Cycle since, Cycle now);

    void spaceSwitched() { extra += prices.untaggedSwitch; }
    /** A wait that the simulator makes by itself. */
    void waited(Cycle cycles) { counters[Counter::AssumedCycles] += cycles; }

    bool owes() const { return unsettled || extra; }
    /** The pipeline is flushed `now`. Returns when fetch may go on, or 0 if it
     * need not wait. */
    Cycle settle(Cycle now, const Flush &flush);
    /** How many cycles of a span that ends `now` were a wait. They are added
     * to `so_far`, which has those of all earlier spans. */
    Cycle passed(Cycle &so_far, Cycle span, Cycle now) const
    {
        const Cycle owed = counters[Counter::AssumedCycles] - so_far;
        const Cycle to_come = now > began ? 0 : std::min(owed, latest);
        const Cycle more = std::min(span, owed - to_come);
        so_far += more;
        return more;
    }

    const Prices &prices;

  private:
    void charge(Cycle price, Cycle since);

    Counters &counters;
    /** To come on top, at the next fetch. */
    Cycle &extra;
    /** When the instruction after the last event may retire. */
    Cycle due = 0;
    /** The latest wait: when it began, its assumed cycles, and its end. */
    Cycle began = 0, latest = 0, until = 0;
    bool unsettled = false, withThreadPointer = false;
    /** What counts the wait for the root, if the engine has written it. */
    std::optional<CounterId> rootCycles;
};

} // namespace xpc

#endif // XPC_SIM_MEASURE_PRICES_HH
