#include "mem/xpc_engine/core/program.hh"

#include <algorithm>
#include <stdexcept>

namespace xpc
{

Words
Step::evaluateData(const Frame &frame) const
{
    Words words{};
    for (std::size_t i = 0; i < data.size(); ++i)
        words[i] = data[i](frame);
    return words;
}

bool
Commit::changesState() const
{
    return std::any_of(writes.begin(), writes.end(), [](const auto &write) {
        return !registersOf(RegisterInfo::Renamed)[raw(write.first)];
    });
}

EngineRegisters
Commit::next(const Frame &frame) const
{
    EngineRegisters regs = *frame.regs;
    for (const auto &[which, value] : writes)
        regs[which] = value(frame);
    for (const auto &[index, value] : indexedWrites) {
        if (const Word at = index(frame); at < MaxRegisters)
            regs.values[at] = value(frame);
    }
    return regs;
}

Transfer
Commit::apply(Hart &hart, const Frame &frame) const
{
    const Word next_pc = pc(frame), pointer = threadPointer(frame);
    const Word roots = hart.counters[Counter::RootWrites];
    const Word pointers = hart.counters[Counter::ThreadPointerWrites];
    const EngineRegisters after = next(frame);
    for (const Effect &effect : effects)
        effect(hart, frame);
    const bool switched = after[Reg::Root] != hart.regs[Reg::Root];
    hart.regs = after;
    hart.refresh();
    return {next_pc, pointer, roots != hart.counters[Counter::RootWrites],
            pointers != hart.counters[Counter::ThreadPointerWrites], switched};
}

bool
Program::hasOperand() const
{
    Uses uses = commit.resultUses;
    uses |= commit.retireUses;
    for (const Step &step : steps)
        uses |= step.uses;
    for (const auto &result : commit.results)
        uses.gprs.set(raw(result.first));
    return uses.gprs[raw(Gpr::Operand)];
}

Exception
Program::exceptionOf(const Step &step, const Frame &frame) const
{
    if (step.detail)
        return {step.cause, (*step.detail)(frame)};
    return {step.cause, hasOperand() ? frame.gprs[raw(Gpr::Operand)] : 0};
}

bool
Program::blocks() const
{
    return std::any_of(steps.begin(), steps.end(),
                       [](const Step &step) { return step.blocking; });
}

std::optional<std::size_t>
Program::storeFence() const
{
    const auto translates = [](const auto &write) {
        return registersOf(RegisterInfo::Translating)[raw(write.first)];
    };
    if (!commit.redirects ||
        std::none_of(commit.writes.begin(), commit.writes.end(), translates) ||
        std::any_of(steps.begin(), steps.end(),
                    [](const Step &step) { return step.exchanges(); }))
        return {};
    const auto check =
        std::find_if(steps.begin(), steps.end(),
                     [](const Step &step) { return !step.accessesMemory(); });
    return (blocks() ? steps.end() : check) - steps.begin();
}

Program::Temporaries
Program::allocateTemporaries(unsigned available) const
{
    // The values still to be read once each step has run.
    std::vector<std::bitset<MaxValues>> liveAfter(steps.size());
    std::bitset<MaxValues> live = commit.resultUses.values;
    for (std::size_t i = steps.size(); i-- > 0;) {
        liveAfter[i] = live;
        live |= steps[i].uses.values;
    }

    Temporaries assigned;
    std::vector<std::optional<unsigned>> holds(available);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        for (unsigned n = 0; n < steps[i].numValues; ++n) {
            const unsigned value = steps[i].firstValue + n;
            if (!liveAfter[i][value])
                continue;
            // A step's own sources stay intact: a load that is disabled
            // reads them again when it completes.
            const auto busy = liveAfter[i] | steps[i].uses.values;
            const auto spare =
                std::find_if(holds.begin(), holds.end(),
                             [&](auto held) { return !held || !busy[*held]; });
            if (spare == holds.end()) {
                throw std::logic_error(mnemonic + " keeps more than " +
                                       std::to_string(available) +
                                       " values live at " + steps[i].name);
            }
            *spare = value;
            assigned[value] = spare - holds.begin();
        }
    }
    return assigned;
}

} // namespace xpc
