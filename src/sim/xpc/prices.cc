#include "sim/xpc/prices.hh"

#include <algorithm>
#include <utility>

namespace xpc
{

Prices::Prices(const Settings &settings)
    : latencies{0,
                settings.number("cost.trap"),
                settings.number("cost.trap_return"),
                settings.number("cost.swapgs"),
                settings.number("cost.root_write"),
                settings.number("cost.thread_pointer"),
                settings.number("skybridge.vmfunc")},
      untaggedSwitch(settings.flag("tlb.tagged")
                         ? 0
                         : settings.number("tlb.switch_cost")),
      eptWalk(settings.number("skybridge.ept_walk")),
      ipi(settings.number("cost.ipi")),
      xcallPaysRoot(settings.flag("xpc.root_write"))
{}

// An event right after another begins when that one's price is paid.
void
Bill::pay(Priced event, Cycle since)
{
    if (const Cycle price = prices.of(event)) {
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
    pay(event, since);
}

void
Bill::beforeCommit()
{
    vmfuncs = counters[Counter::Vmfuncs];
    rootWrites = counters[Counter::RootWrites];
    pointerWrites = counters[Counter::ThreadPointerWrites];
}

// VMFUNC's price is that of the whole instruction. Any other that writes the
// root does its own work first, and then each write in turn.
void
Bill::afterCommit(bool resumes, Cycle since, Cycle now)
{
    const bool pointer =
        counters[Counter::ThreadPointerWrites] != pointerWrites;
    if (counters[Counter::Vmfuncs] != vmfuncs) {
        pay(Priced::Vmfunc, since);
    } else if (counters[Counter::RootWrites] != rootWrites) {
        if (prices.xcallPaysRoot)
            pay(Priced::RootWrite, now);
        unsettled = byXcall = true;
        withThreadPointer = pointer;
    } else if (pointer) {
        pay(Priced::ThreadPointer, since);
    } else if (resumes) {
        pay(Priced::TrapReturn, since);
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
    counters[Counter::XcallRootCycles] += byXcall ? priced : 0;
    counters[Counter::AssumedCycles] += wait - second_flush;
    unsettled = byXcall = withThreadPointer = false;
    if (wait == 0)
        return 0;
    began = now;
    until = fetch + wait;
    due = until + flush.refill;
    return until;
}

} // namespace xpc
