#include "sim/xpc/simulation.hh"

#include "sim/xpc/first_format.hh"

namespace xpc
{

Simulation::Simulation(Isa isa, Settings given, Simulator &simulator)
    : isa(isa), settings(std::move(given)), instructions(isa, settings),
      chip(settings), prices(conventionOf(isa), settings),
      memory(simulator, settings.number("seed")),
      shadowTables(memory, conventionOf(isa).pageLevels),
      recorder(settings, simulator, memory, harts, bills),
      kernel(isa, settings, simulator, memory, chip, tlbs, recorder)
{
    for (Hart &hart : harts)
        tlbs.emplace_back(settings, shadowTables, hart,
                          bills.emplace_back(prices, hart));
}

// Stand-ins for a kernel's path pay for their own return, and those for a
// program's are no trap at all.
void
Simulation::payForTrap(CoreId core, Cycle since)
{
    const bool fed = kernel.feed && kernel.feed->next(core);
    if (!fed || kernel.feed->inKernelPath(core))
        bills[core].note(Priced::Trap, since);
    if (!fed)
        bills[core].note(Priced::TrapReturn, since);
}

Settings::Values
Simulation::shape() const
{
    Settings::Values values;
    for (const auto &unit : chip.units.all) {
        for (const std::string &name : unit->shape())
            values[name] = settings.text(name);
    }
    return values;
}

void
Simulation::transfer(Archive &archive)
{
    if (archive.isFirstFormat())
        FirstFormat(*this, archive).readAll();
    else
        archive(chip, chip.units, memory, shadowTables, recorder, kernel);
    if (archive.isLoading()) {
        chip.refresh();
        kernel.jobs.resume();
    }
}

bool
Simulation::hardwareInUse() const
{
    for (const auto &unit : chip.units.all) {
        for (const Hart &hart : harts) {
            if (unit->inUse(hart))
                return true;
        }
    }
    return false;
}

bool
Simulation::transferHardware(Archive &archive, bool used)
{
    if (archive.isFirstFormat()) {
        used = FirstFormat(*this, archive).readHardware();
    } else {
        archive(chip, used);
        if (used)
            archive(chip.units, recorder);
    }
    chip.refresh();
    return used;
}

} // namespace xpc
