#include "sim/xpc/measure/prices.hh"

#include <algorithm>
#include <utility>

namespace xpc
{

Prices::Prices(const Convention &isa, const Settings &settings)
    : latencies{
          0,
          settings.number("cost.trap"),
          settings.number("cost.trap_return"),
          settings.number("cost.swapgs"),
          settings.number("cost.root_write"),
          isa.plainThreadPointer ? 0 : settings.number("cost.thread_pointer")},
      untaggedSwitch(settings.flag("tlb.tagged")
                         ? 0
                         : settings.number("tlb.switch_cost")),
      ipi(settings.number("cost.ipi"))
{}

// An event right after another begins when that one's price is paid.
void
Bill::charge(Cycle price, Cycle since)
{
    if (price) {
        due = std::max(due, since) + price;
        unsettled = true;
    }
}

void
Bill::note(Priced event, Cycle since)
{
    counters[Counter::Traps] += event == Priced::Trap;
    counters[Counter::RootWrites] += event == Priced::RootWrite;
    counters[Counter::ThreadPointerWrites] += event == Priced::ThreadPointer;
    charge(prices.of(event), since);
}

// An instruction's own price is for the whole of it. Any other that writes the
// root does its own work first, and then each write in turn.
void
Bill::afterCommit(const Program &program, const Transfer &transfer,
                  Cycle since, Cycle now)
{
    if (program.price) {
        charge(*program.price, since);
    } else if (transfer.wroteRoot) {
        if (program.paysForRoot)
            charge(prices.of(Priced::RootWrite), now);
        unsettled = true;
        rootCycles = program.rootCycles;
        withThreadPointer = transfer.wroteThreadPointer;
    } else if (transfer.wroteThreadPointer) {
        charge(prices.of(Priced::ThreadPointer), since);
    } else if (program.commit.resumes) {
        charge(prices.of(Priced::TrapReturn), since);
    }
}

Cycle
Bill::settle(Cycle now, const Flush &flush)
{
    const Cycle fetch = std::max(now + flush.redirect, until);
    const Cycle priced = due - std::min(due, fetch + flush.refill);
    // The thread pointer does not ride on the root's flush. It has its own.
    const Cycle second_flush = withThreadPointer && flush.byThreadPointer
                                   ? flush.redirect + flush.refill
                                   : 0;
    const Cycle pointer =
        withThreadPointer
            ? std::max(second_flush, prices.of(Priced::ThreadPointer))
            : 0;
    const Cycle wait = priced + pointer + std::exchange(extra, 0);
    if (const auto counter = std::exchange(rootCycles, {}))
        counters[*counter] += priced;
    counters[Counter::AssumedCycles] += wait - second_flush;
    unsettled = withThreadPointer = false;
    if (wait == 0)
        return 0;
    latest = (now == began ? latest : 0) + wait - second_flush;
    began = now;
    until = fetch + wait;
    due = until + flush.refill;
    return until;
}

} // namespace xpc
