#include "sim/xpc/recorder.hh"

#include <algorithm>

#include "sim/xpc/m5ops.hh"

namespace xpc
{

namespace
{

constexpr std::size_t MaxOpenItems = 1024;
/** Stands for the region's own name, until that is read. */
constexpr std::string_view Lead{"\0", 1};

} // anonymous namespace

Recorder::Recorder(const Settings &settings, Machine &machine,
                   KernelMemory &memory, const std::vector<Hart> &harts,
                   const std::deque<Bill> &bills)
    : timeline(settings.text("timeline"), harts), log(settings.text("events")),
      machine(machine), memory(memory), harts(harts), bills(bills),
      cores(harts.size()), assumed(harts.size())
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
    if (!marks[indexOf(process)].load(memory, process, begin, end))
        misuse("a phase's name must have at most 255 bytes");
}

void
Recorder::charge(CoreId core, Cycle until, Part part)
{
    CoreState &state = cores[core];
    if (until <= state.lastRetirement)
        return;
    Cycle span = until - std::exchange(state.lastRetirement, until);
    const Counters &counters = harts[core].counters;
    if (const Cycle owed = counters[Counter::AssumedCycles] - assumed[core];
        owed && until > bills[core].waitBegan()) {
        assumed[core] += std::min(span, owed);
        span -= std::min(span, owed);
    }
    const Cycle walked = counters[Counter::WalkCycles];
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
    if (closing == core) {
        closing.reset();
        beginPhase(core, "", retirement.cycle);
    }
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
        if (!std::exchange(region.phased, true))
            region.phase = Lead;
        switchPhase(name, now);
    }
}

Recorder::Tally
Recorder::totals(CoreId core, Cycle now)
{
    charge(core, now, Part::Other);
    Tally tally{cores[core].lastRetirement, assumed[core], instructions,
                cores[core].parts, extraCounters};
    for (std::size_t i = 0; i < NumCounters; ++i) {
        Word &sum = tally.counters[CounterTable[i].name];
        for (const Hart &hart : harts)
            sum += hart.counters.values[i];
    }
    // Like the cycles, these are the one core's.
    tally.counters.erase(nameOf(Counter::AssumedCycles));
    tally.counters[nameOf(Counter::XcallRootCycles)] =
        harts[core].counters[Counter::XcallRootCycles];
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

// Read only at the end: at the start, a name that had just been written might
// still have been in a store buffer.
std::optional<std::string>
Recorder::regionName()
{
    if (!region.tagged)
        return "work" + std::to_string(region.args[0]);
    if (region.args[2] == 0)
        return "";
    auto name = memory.readString(region.process, VirtAddr{region.args[2]},
                                  MaxRegionName);
    return name == "" ? std::nullopt : name;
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

    const auto own = regionName();
    if (!own || (own->empty() && !region.phased))
        return misuse("a region's name must have from 1 to 255 bytes");
    if (!region.phased)
        region.phase = Lead;
    switchPhase("", machine.now());
    // The lead comes first, and joins a phase that has the region's name.
    auto &phases = region.phases;
    if (!phases.empty() && phases.front().first == Lead) {
        const auto twin =
            std::find_if(phases.begin(), phases.end(),
                         [&](auto &phase) { return phase.first == *own; });
        if (twin != phases.end())
            twin->second.addSpan({}, phases.front().second);
        phases.front().first = *own;
        if (twin != phases.end() || own->empty())
            phases.erase(phases.begin());
    }
    if (phases.empty())
        return misuse("a region with no name had no phase with one");
    for (const auto &[name, tally] : phases)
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
    for (const Counter counter :
         {Counter::ItlbMisses, Counter::DtlbMisses, Counter::WalkCycles,
          Counter::EptWalks, Counter::Ipis}) {
        if (walksUnseen)
            seen.erase(nameOf(counter));
    }
    if (!countsWalkReads)
        seen.erase(nameOf(Counter::WalkReads));
    for (const auto &[counter, count] : seen)
        counters.add(counter, count);
    log.write("row", Event()
                         .add("job", job)
                         .add("region", name)
                         .add("iterations", iterations)
                         .add("instructions", tally.instructions)
                         .add("cycles", tally.cycles)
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

// In a checkpoint of the first format they came on top of a tally's cycles, by
// the count of events. They are now among them, and count from 0.
void
Recorder::upgradeAssumedCycles()
{
    const auto restart = [this](Tally &start, CoreId core) {
        const Prices &prices = bills[core].prices;
        const Counters &counts = harts[core].counters;
        start.assumed -=
            prices.of(Priced::Vmfunc) * counts[Counter::Vmfuncs] +
            prices.eptWalk * counts[Counter::EptWalks] +
            prices.untaggedSwitch * counts[Counter::SpaceSwitches];
        start.cycles += start.assumed;
    };
    restart(jobStart, 0);
    restart(region.start, region.core);
    for (auto &[name, tally] : region.phases)
        tally.cycles += tally.assumed;
}

void
Recorder::transfer(Archive &archive)
{
    // Engines hold references to the counters, so the map must stay.
    auto saved = extraCounters;
    archive(cores, marks, saved, instructions, job, jobStart, rows, problem,
            region);
    if (archive.has(Archive::OwnSyscalls)) {
        archive(items, statistics, beforeReset, dumps, regionDumps, inJob,
                assumed);
    } else {
        upgradeAssumedCycles();
        statistics = beforeReset = {0, jobStart};
        inJob = true;
    }
    for (const auto &[name, count] : saved)
        extraCounters[name] = count;
}

} // namespace xpc
