#include "arch/generic/xpc/stall.hh"

#include "arch/generic/xpc/add_on.hh"

namespace xpc
{

Stall::Stall(Core &core) : bill(core.addOn.sim.bills[core.id]), core(core)
{}

// O3 tells of a retirement before it applies the instruction's writes.
Cycle
Stall::since() const
{
    const bool told =
        last == core.addOn.now() && lastPc == core.tc()->pcState().instAddr();
    return told ? lastButOne : last;
}

void
Stall::note(Priced event, Refetch refetch)
{
    bill.note(event, since());
    settle(refetch);
}

void
Stall::settle(Refetch refetch)
{
    if (!bill.owes())
        return;
    AddOn &add_on = core.addOn;
    gem5::BaseCPU *cpu = core.tc()->getCpuPtr();
    const Cycle now = add_on.now();
    const Cycle lag = refetch == Refetch::Fault ? faultLatency(cpu) : 0;
    const Cycle release = bill.settle(now + lag, add_on.flushOf(cpu));
    if (release == 0)
        return;
    // In this cycle Minor is still fetching from the old path.
    const Cycle began = std::max(now, until / add_on.tickOf(1));
    from = gem5::curTick() + (pipelineOf(cpu) == Pipeline::Minor ? 1 : 0);
    until = add_on.tickOf(release);
    if (!add_on.isTiming())
        delayAtomic(release - began);
    else if (refetch != Refetch::Nothing)
        forgetFetchedBytes(cpu);
}

void
Stall::at(gem5::Tick when, const std::function<void()> &action)
{
    ++waiting;
    const auto run = [this, action] {
        --waiting;
        action();
        core.addOn.walkerIdle();
    };
    core.addOn.schedule(
        new gem5::EventFunctionWrapper(run, core.name() + ".stall", true),
        when);
}

void
Stall::hold(std::function<void(bool)> fetch)
{
    held.push_back(std::move(fetch));
    if (held.size() > 1)
        return;
    at(until, [this] {
        // O3 has one fetch at a time, and began the others before its squash.
        const bool o3 = pipelineOf(core.tc()->getCpuPtr()) == Pipeline::O3;
        const auto all = std::exchange(held, {});
        for (const auto &each : all)
            each(!o3 || &each == &all.back());
    });
}

void
Stall::after(Cycle cycles, const std::function<void()> &action)
{
    if (cycles == 0)
        action();
    else
        at(gem5::curTick() + core.addOn.tickOf(cycles), action);
}

// It schedules its next cycle only at the end of this one.
void
Stall::delayAtomic(Cycle cycles)
{
    if (cycles != 0) {
        at(gem5::curTick(),
           [this, cycles] { postponeAtomic(core.tc()->getCpuPtr(), cycles); });
    }
}

} // namespace xpc
