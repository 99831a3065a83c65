#include "mem/xpc_engine/core/hart.hh"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace xpc
{

Hooks::Hooks(const Chip &chip, const EngineRegisters &regs)
{
    for (const auto &unit : chip.units.all) {
        if (const unsigned groups = unit->hooks(regs)) {
            units[count++] = {unit.get(), groups};
            all |= groups;
        }
    }
}

std::optional<Window>
Hooks::windowAt(const EngineRegisters &regs, VirtAddr address, Word size) const
{
    std::optional<Window> window;
    any(Hook::Translates, [&](const Hardware &unit) {
        return (window = unit.windowAt(regs, address, size)).has_value();
    });
    return window;
}

Ruling
Hooks::rule(const Hart &hart, const EngineRegisters &regs,
            const Use &use) const
{
    Ruling ruling;
    const VirtAddr address{use.address};
    if (const auto window = has(Hook::Translates)
                                ? windowAt(regs, address, use.size)
                                : std::nullopt) {
        if (window->allows(address, use.size, use.access))
            ruling.physical = window->translate(address);
        else
            ruling.denial = {causeOf(use.access), use.address};
        return ruling;
    }
    // x86 writes to the kernel's stack while the PC is still the user's.
    if (use.access == Access::Fetch || use.by == Use::By::Nobody ||
        inLinuxKernel(use.address))
        return ruling;
    any(Hook::ChecksData, [&](const Hardware &unit) {
        const Verdict verdict = unit.check(hart, regs, use);
        ruling.provisional |= verdict.provisional;
        ruling.delay += verdict.delay;
        if (verdict.counter)
            ruling.counter = verdict.counter;
        return (ruling.denial = verdict.denial).has_value();
    });
    return ruling;
}

// Threads in the global address space share one page table, whatever their
// processes. A core that has run nothing has no space to leave.
bool
Hart::load(const EngineRegisters &next)
{
    const bool was_shared = has(Hook::SharesSpace);
    const Word root = regs[Reg::Root];
    regs = next;
    refresh();
    return root != 0 && root != regs[Reg::Root] &&
           !(was_shared && has(Hook::SharesSpace));
}

bool
Hart::admitsAtEdge(Word pc, Word length, bool syscall) const
{
    return !hooks.any(Hook::ChecksFlow, [&](const Hardware &unit) {
        return !unit.admits(*this, pc, length, syscall);
    });
}

bool
Hart::leavePage(Word pc, Word next)
{
    hooks.any(Hook::ChecksFlow, [&](Hardware &unit) {
        unit.depart(*this, pc);
        return false;
    });
    if (regs[Reg::Arriving] == AnyAddress)
        return false;
    regs[Reg::Arriving] = next;
    return !arrive(next);
}

std::optional<Exception>
Hart::arrive(Word pc)
{
    std::optional<Exception> denial;
    hooks.any(Hook::ChecksFlow, [&](Hardware &unit) {
        const Verdict verdict = unit.arrive(*this, pc);
        denial = verdict.denial;
        if (!denial) {
            noted(verdict);
            owed += verdict.delay;
        }
        return denial.has_value();
    });
    if (!denial)
        regs[Reg::Arriving] = 0;
    return denial;
}

Cycle
Hart::beginWalk()
{
    Cycle more = 0;
    hooks.any(Hook::NestsWalks, [&](Hardware &unit) {
        more += unit.walk(*this);
        return false;
    });
    return more;
}

PhysAddr
Hart::locate(WalkReads &reads, PhysAddr address, bool top) const
{
    hooks.any(Hook::NestsWalks, [&](const Hardware &unit) {
        address = unit.locate(*this, reads, address, top);
        return false;
    });
    return address;
}

bool
Hart::isPrivileged(Word pc) const
{
    const auto &all = chip.units.all;
    return std::any_of(all.begin(), all.end(), [&](const auto &unit) {
        return unit->privileges(*this, pc);
    });
}

bool
Hart::takeFault(const Exception &exception, Word &pc, Word &stack_pointer)
{
    for (const auto &unit : chip.units.all) {
        if (unit->takeFault(*this, exception, pc, stack_pointer)) {
            countFault(exception.cause);
            refresh();
            return true;
        }
    }
    return false;
}

void
Hart::countFault(CauseId cause)
{
    const FaultInfo &info = infoOf(cause);
    counters[Counter::Faults] += !info.routine;
    if (info.counter)
        ++counters[*info.counter];
}

Chip::Chip(const Settings &settings) : units(settings)
{
    if (units.all.size() > Hooks::MaxUnits)
        throw std::logic_error("at most " + std::to_string(Hooks::MaxUnits) +
                               " units can have hardware");
    for (CoreId id = 0; id < settings.number("cores"); ++id)
        harts.emplace_back(*this, id);
}

void
Chip::refresh()
{
    for (Hart &hart : harts)
        hart.refresh();
}

void
Chip::transfer(Archive &archive)
{
    for (Hart &hart : harts)
        archive(hart.regs, hart.counters);
}

} // namespace xpc
