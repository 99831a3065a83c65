#include "sim/xpc/recorder.hh"

#include <algorithm>

#include "sim/xpc/m5ops.hh"

namespace xpc
{

namespace
{

constexpr std::size_t MaxOpenItems = 1024;

} // anonymous namespace

Recorder::Recorder(const Settings &settings, Machine &machine,
                   KernelMemory &memory, const std::vector<Hart> &harts)
    : timeline(settings.text("timeline"), harts), log(settings.text("events")),
      assumptions{
          {Counter::SpaceSwitches, settings.flag("tlb.tagged")
                                       ? 0
                                       : settings.number("tlb.switch_cost")},
          {Counter::Vmfuncs, settings.number("skybridge.vmfunc")},
          {Counter::EptWalks, settings.number("skybridge.ept_walk")}},
      machine(machine), memory(memory), harts(harts), cores(harts.size())
{}

void
Recorder::Tally::addSpan(const Tally &from, const Tally &to)
{
    cycles += to.cycles - from.cycles;
    assumed += to.assumed - from.assumed;
    instructions += to.instructions - from.instructions;
    for (std::size_t i = 0; i < parts.size(); ++i)
        parts[i] += to.parts[i] - from.parts[i];
    for (const auto &[name, count] : to.counters)
        counters[name] += count;
    for (const auto &[name, count] : from.counters)
        counters[name] -= count;
}

void
Recorder::declareMarks(ProcessId process, VirtAddr begin, VirtAddr end)
{
    if (memory.isGlobal(process))
        process = ownerOf(raw(begin), process);
    if (raw(process) == 0)
        return;
    if (marks.size() <= indexOf(process))
        marks.resize(indexOf(process) + 1);
    marks[indexOf(process)].load(memory, process, begin, end);
}

void
Recorder::charge(CoreId core, Cycle until, Part part)
{
    CoreState &state = cores[core];
    if (until <= state.lastRetirement)
        return;
    const Cycle span = until - std::exchange(state.lastRetirement, until);
    const Cycle walked = harts[core].counters[Counter::WalkCycles];
    const Cycle tlb =
        std::min(span, walked - std::exchange(state.walkCycles, walked));
    state.parts[raw(Part::Tlb)] += tlb;
    state.parts[raw(part)] += span - tlb;
}

void
Recorder::retire(CoreId core, const Retirement &retirement)
{
    static const Marks none;
    using Kind = Retirement::Kind;
    const bool global = harts[core].regs[Reg::ThreadBlock] != 0;
    const ProcessId owner = global ? ownerOf(retirement.pc, retirement.process)
                                   : retirement.process;
    const std::size_t index = indexOf(owner);
    const Marks &known = index < marks.size() ? marks[index] : none;
    CoreState &state = cores[core];

    Part part = std::exchange(state.refilling, Part::Other);
    const bool replayed = inTraceWindow(retirement.pc);
    if (replayed || inLinuxKernel(retirement.pc) ||
        (global && retirement.pc - MissHandlerPage < PageBytes)) {
        part = state.refilling = Part::Kernel;
    } else if (retirement.kind != Kind::Ordinary) {
        part = retirement.kind >= Kind::Capability ? Part::Capability
                                                   : Part::Instruction;
        if (retirement.kind == Kind::EngineRedirect ||
            retirement.kind == Kind::CapabilityRedirect)
            state.refilling = part;
    } else if (part == Part::Other) {
        const bool ours = (global && owner == KernelProcess) ||
                          retirement.pc - SKY_TRAMPOLINE < PageBytes;
        part = ours ? Part::Trampoline : known.partAt(retirement.pc);
    }
    charge(core, retirement.cycle, part);
    ++instructions;
    if (!global || owner != KernelProcess)
        timeline.look(core, retirement.cycle, replayed,
                      global ? owner : ProcessId{harts[core].regs[Reg::Root]});

    if (const std::string *phase =
            region.open ? known.phaseAt(retirement.pc) : nullptr)
        beginPhase(core, *phase, retirement.cycle);
}

Recorder::Stretch
Recorder::stretchAt(CoreId core, ProcessId process, Word pc) const
{
    if (timeline.enabled() || cores[core].refilling != Part::Other)
        return {};
    const bool global = harts[core].regs[Reg::ThreadBlock] != 0;
    const ProcessId owner = global ? ownerOf(pc, process) : process;
    if (owner == KernelProcess || pc - SKY_TRAMPOLINE < PageBytes)
        return {pc - pc % PageBytes, PageBytes, Part::Trampoline};
    const Block block(pc);
    Word begin = block.start, end = block.end();
    if (indexOf(owner) >= marks.size())
        return {begin, end - begin, Part::Other};
    marks[indexOf(owner)].narrow(pc, begin, end);
    return {begin, end - begin, marks[indexOf(owner)].partAt(pc)};
}

void
Recorder::beginPhase(CoreId core, const std::string &name, Cycle now)
{
    if (region.open && core == region.core) {
        switchPhase(name, now);
        region.phased = true;
    }
}

Recorder::Tally
Recorder::totals(CoreId core, Cycle now)
{
    charge(core, now, Part::Other);
    Tally tally{cores[core].lastRetirement, 0, instructions, cores[core].parts,
                extraCounters};
    for (const auto &[counter, cost] : assumptions)
        tally.assumed += cost * harts[core].counters[counter];
    for (std::size_t i = 0; i < NumCounters; ++i) {
        Word &sum = tally.counters[CounterTable[i].name];
        for (const Hart &hart : harts)
            sum += hart.counters.values[i];
    }
    return tally;
}

void
Recorder::switchPhase(const std::string &next, Cycle now)
{
    const Tally current = totals(region.core, now);
    if (!region.phase.empty()) {
        auto &phases = region.phases;
        auto found = std::find_if(phases.begin(), phases.end(), [&](auto &p) {
            return p.first == region.phase;
        });
        if (found == phases.end())
            found = phases.insert(found, {region.phase, {}});
        found->second.addSpan(region.start, current);
    }
    region.phase = next;
    region.start = current;
}

void
Recorder::misuse(const std::string &what)
{
    if (problem.empty())
        problem = what;
}

void
Recorder::mark(CoreId core, ProcessId process, Word function,
               const Arguments &args)
{
    if (function == XPC_M5_WORK_BEGIN)
        beginWork(core, process, args);
    else if (function == XPC_M5_WORK_END)
        endWork(args);
    else
        markStatistics(core, function);
}

void
Recorder::beginWork(CoreId core, ProcessId process, const Arguments &args)
{
    const bool tagged = args[1] == XPC_REGION_TAG;
    if (!tagged && !enabled()) // a script's own, with no rows to get wrong
        return;
    if (region.open && region.tagged && tagged)
        return misuse("a region began inside another");
    if (region.open && !tagged) {
        if (items.size() == MaxOpenItems)
            return misuse("over 1024 work items are open at once");
        return items.push_back(
            {core, totals(core, machine.now()), args[0], args[1]});
    }
    if (region.open)
        items.insert(items.begin(), {region.core, region.start, region.args[0],
                                     region.args[1]});
    if (tagged && statistics.undumped) // that reset was the region's own
        statistics = beforeReset;
    if (tagged)
        declareMarks(process, VirtAddr{args[4]}, VirtAddr{args[5]});
    region = {};
    region.open = true;
    region.tagged = tagged;
    region.core = core;
    region.process = process;
    region.args = args;
    region.start = totals(core, machine.now());
}

void
Recorder::endWork(const Arguments &args)
{
    const bool tagged = args[1] == XPC_REGION_TAG;
    if (!tagged && !enabled())
        return;
    const auto is_item = [&](const Span &item) {
        return item.id == args[0] && item.thread == args[1];
    };
    const bool ours =
        region.open && region.tagged == tagged && region.args[0] == args[0];
    if (!tagged && (!ours || std::any_of(items.begin(), items.end(), is_item)))
        return endItem(args);
    if (!ours)
        return misuse("a region ended that had not begun");
    regionDumps = tagged;
    region.open = false;
    const Word iterations = tagged ? region.args[3] : 1;
    if (iterations == 0)
        return misuse("a region has 0 iterations");

    if (!region.phased) {
        // Read only now: at the start, a name that had just been written
        // might still have been in a store buffer.
        const auto name =
            tagged ? memory.readString(region.process,
                                       VirtAddr{region.args[2]}, MaxRegionName)
                   : "work" + std::to_string(args[0]);
        if (!name || name->empty())
            return misuse("a region's name must have from 1 to 255 bytes");
        region.phase = *name;
    }
    switchPhase("", machine.now());
    for (const auto &[name, tally] : region.phases)
        writeRow(name, iterations, tally);
}

// It is the innermost with its id, and of its thread if there is one.
void
Recorder::endItem(const Arguments &args)
{
    auto found = items.end();
    for (auto item = items.begin(); item != items.end(); ++item) {
        if (item->id == args[0] &&
            (found == items.end() || item->thread == args[1] ||
             found->thread != args[1]))
            found = item;
    }
    const std::string id = std::to_string(args[0]);
    if (found == items.end())
        return misuse("work item " + id + " ended, and had not begun");
    writeSpan("work" + id, *found);
    items.erase(found);
}

void
Recorder::markStatistics(CoreId core, Word function)
{
    const bool dump = function != XPC_M5_RESET_STATS;
    if (!inJob || (dump && std::exchange(regionDumps, false)))
        return;
    if (dump) {
        writeSpan("stats" + std::to_string(++dumps), statistics);
        statistics.undumped = false;
    }
    if (function != XPC_M5_DUMP_STATS) {
        beforeReset = statistics;
        statistics = {core, totals(core, machine.now()), 0, 0, !dump};
    }
}

void
Recorder::writeSpan(const std::string &name, const Span &span)
{
    Tally tally;
    tally.addSpan(span.start, totals(span.core, machine.now()));
    writeRow(name, 1, tally);
}

void
Recorder::finishSpans()
{
    if (region.open && region.tagged) {
        misuse("a region never ended");
    } else if (region.open || !items.empty()) {
        const Word id = region.open ? region.args[0] : items.front().id;
        misuse("work item " + std::to_string(id) + " never ended");
    } else if (statistics.undumped) { // as gem5 dumps when it exits
        markStatistics(0, XPC_M5_DUMP_STATS);
    }
}

void
Recorder::writeRow(const std::string &name, Word iterations,
                   const Tally &tally)
{
    Event breakdown, counters;
    for (std::size_t i = 0; i < PartNames.size(); ++i)
        breakdown.add(PartNames[i], tally.parts[i]);
    breakdown.add("assumed", tally.assumed);
    auto seen = tally.counters;
    for (const Counter counter : {Counter::ItlbMisses, Counter::DtlbMisses,
                                  Counter::WalkCycles, Counter::EptWalks}) {
        if (walksUnseen)
            seen.erase(CounterTable[raw(counter)].name);
    }
    if (!countsWalkReads)
        seen.erase(CounterTable[raw(Counter::WalkReads)].name);
    for (const auto &[counter, count] : seen)
        counters.add(counter, count);
    log.write("row", Event()
                         .add("job", job)
                         .add("region", name)
                         .add("iterations", iterations)
                         .add("instructions", tally.instructions)
                         .add("cycles", tally.cycles + tally.assumed)
                         .add("assumed_cycles", tally.assumed)
                         .add("breakdown", breakdown)
                         .add("counters", counters));
    ++rows;
}

void
Recorder::beginJob(unsigned number)
{
    job = number;
    timeline.beginJob();
    jobStart = totals(0, machine.now());
    rows = 0;
    problem.clear();
    region = {};
    items.clear();
    statistics = beforeReset = {0, jobStart};
    dumps = 0;
    regionDumps = false;
    inJob = true;
}

bool
Recorder::endJob(JobOutcome outcome)
{
    timeline.endJob(machine.now());
    const bool clean = outcome.status == 0 && outcome.crashes.empty();
    if (clean)
        finishSpans();
    inJob = false;
    if (outcome.failure.empty())
        outcome.failure = problem;
    const bool passed = clean && outcome.failure.empty();
    if (passed && rows == 0)
        writeSpan("all", {0, jobStart});

    for (const FaultReport &crash : outcome.crashes) {
        const std::string text =
            describeCrash(crash, outcome.processNames[crash.process]);
        log.write("crash", Event().add("job", job).add("report", text));
        machine.report(text);
    }
    if (!outcome.failure.empty())
        machine.report(outcome.failure);
    log.write("job", Event()
                         .add("job", job)
                         .add("status", outcome.status)
                         .add("failure", outcome.failure));
    return passed;
}

void
Recorder::transfer(Archive &archive)
{
    // Engines hold references to the counters, so the map must stay.
    auto saved = extraCounters;
    archive(cores, marks, saved, instructions, job, jobStart, rows, problem,
            region);
    if (archive.has(Archive::OwnSyscalls)) {
        archive(items, statistics, beforeReset, dumps, regionDumps, inJob);
    } else {
        statistics = beforeReset = {0, jobStart};
        inJob = true;
    }
    for (const auto &[name, count] : saved)
        extraCounters[name] = count;
}

} // namespace xpc
