#include "sim/xpc/measure/recorder.hh"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "sim/xpc/kernel/reserved.hh"
#include "sim/xpc/measure/m5ops.hh"

namespace xpc
{

namespace
{

constexpr std::size_t MaxOpenItems = 1024;
/** Stands for the region's own name, until that is read. */
constexpr std::string_view Lead{"\0", 1};

} // anonymous namespace

Recorder::Recorder(const Settings &settings, Simulator &simulator,
                   KernelMemory &memory, const std::vector<Hart> &harts,
                   const std::deque<Bill> &bills)
    : timeline(settings.text("timeline"), harts),
      functions(settings.text("symbols")),
      callTree(functions, simulator, harts, bills, sheet),
      sampler(settings.text("timing"), simulator),
      log(settings.text("events")), simulator(simulator), memory(memory),
      harts(harts), bills(bills), cores(harts.size()), assumed(harts.size()),
      cyclesPerNanosecond(static_cast<double>(settings.number("clock")) / 1e9),
      lastPcs(harts.size())
{}

void
Recorder::declareMarks(ProcessId process, VirtAddr begin, VirtAddr end)
{
    if (memory.isGlobal(process))
        process = ownerOf(raw(begin), process);
    if (raw(process) == 0)
        return;
    forgetStretches();
    if (marks.size() <= indexOf(process))
        marks.resize(indexOf(process) + 1);
    if (!marks[indexOf(process)].load(memory, process, begin, end))
        misuse("a phase's name must have at most 255 bytes");
}

Cycle
Recorder::charge(CoreId core, Cycle until, PartId part, Cycle walked_since)
{
    CoreState &state = cores[core];
    if (until <= state.lastRetirement)
        return 0;
    Cycle span = until - std::exchange(state.lastRetirement, until);
    const Counters &counters = harts[core].counters;
    if (counters[Counter::AssumedCycles] != assumed[core])
        span -= bills[core].passed(assumed[core], span, until);
    const Cycle walked = counters[Counter::WalkCycles] - walked_since;
    const Cycle tlb =
        std::min(span, walked - std::exchange(state.walkCycles, walked));
    state.parts[Part::Tlb] += tlb;
    state.parts[part] += span - tlb;
    return span - tlb;
}

void
Recorder::retire(CoreId core, const Retirement &retirement)
{
    static const Marks none;
    const bool global = harts[core].has(Hook::SharesSpace);
    const ProcessId owner = global ? ownerOf(retirement.pc, retirement.process)
                                   : retirement.process;
    const std::size_t index = indexOf(owner);
    const Marks &known = index < marks.size() ? marks[index] : none;
    CoreState &state = cores[core];

    state.usual = {};
    PartId part = std::exchange(state.refilling, Part::Other);
    const Reserved *reserved = Reserved::at(retirement.pc);
    const bool stands_in = reserved && reserved->part == Part::Kernel;
    if (stands_in || inLinuxKernel(retirement.pc)) {
        part = state.refilling = Part::Kernel;
    } else if (const Program *program = retirement.program) {
        part = program->part;
        if (program->commit.redirects)
            state.refilling = part;
    } else if (part == Part::Other) {
        part = reserved ? reserved->part : known.partAt(retirement.pc);
    }
    const Cycle charged =
        charge(core, retirement.cycle, part, retirement.walkedSince);
    lastPcs[core] = retirement.pc;
    if (part == Part::Instruction && !retirement.program)
        state.refills += charged;
    if (closing == core) {
        closing.reset();
        beginPhase(core, "", retirement.cycle);
    }
    if (callTree.enabled)
        follow(core, retirement);
    if (++instructions >= sampler.due) {
        totals(core, retirement.cycle);
        sampler.advance();
    }
    if (timeline.enabled())
        showOnTimeline(core, retirement, owner, stands_in);

    if (const std::string *phase =
            region.open ? known.phaseAt(retirement.pc) : nullptr)
        beginPhase(core, *phase, retirement.cycle);
}

void
Recorder::showOnTimeline(CoreId core, const Retirement &retirement,
                         ProcessId owner, bool stands_in)
{
    const bool global = harts[core].has(Hook::SharesSpace);
    // Under Linux, only the next instruction tells where the engine has gone.
    if (retirement.member && !retirement.program)
        timeline.look(core, retirement.cycle, inLinuxKernel(retirement.pc),
                      *retirement.member);
    else if (!retirement.member && (!global || owner != KernelProcess))
        timeline.look(core, retirement.cycle, stands_in,
                      global ? raw(owner) : harts[core].regs[Reg::Root]);
}

// The units' own code in the global address space works for whoever called it.
void
Recorder::follow(CoreId core, const Retirement &retirement)
{
    std::optional<Member> member = retirement.member;
    if (!member && !harts[core].has(Hook::SharesSpace))
        member = raw(retirement.process);
    else if (!member && !inKernelBlock(retirement.pc))
        member = raw(ownerOf(retirement.pc, retirement.process));
    callTree.retire(core, member, retirement.pc, retirement.cycle);
}

void
Recorder::beginTiming(CoreId core)
{
    if (sampler.skips && inJob && !region.open) {
        totals(core, simulator.now());
        sampler.beginRegion();
    }
}

Recorder::Stretch
Recorder::stretchAt(CoreId core, ProcessId process, Word pc) const
{
    if (timeline.enabled() || cores[core].refilling != Part::Other)
        return {};
    const bool global = harts[core].has(Hook::SharesSpace);
    const ProcessId owner = global ? ownerOf(pc, process) : process;
    if (const Reserved *reserved = Reserved::at(pc))
        return {pc - pc % PageBytes, PageBytes, reserved->part};
    const Block block(pc);
    Word begin = block.start, end = block.end();
    if (indexOf(owner) >= marks.size())
        return {begin, end - begin, Part::Other};
    marks[indexOf(owner)].narrow(pc, begin, end);
    return {begin, end - begin, marks[indexOf(owner)].partAt(pc)};
}

void
Recorder::expectMore(CoreId core, ProcessId process, Word pc)
{
    constexpr Word Half = Word{1} << 63;
    if (callTree.enabled || timeline.enabled() || closing == core)
        return;
    cores[core].usual = inLinuxKernel(pc) ? Stretch{Half, Half, Part::Kernel}
                                          : stretchAt(core, process, pc);
    cores[core].process = process;
    cores[core].counters = &harts[core].counters;
}

void
Recorder::forgetStretches()
{
    for (CoreState &state : cores)
        state.usual = {};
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

Tally
Recorder::totals(CoreId core, Cycle now)
{
    charge(core, now, Part::Other);
    Tally tally{cores[core].lastRetirement, assumed[core], instructions,
                cores[core].parts, extraCounters};
    for (std::size_t i = 0; i < allCounters().size(); ++i) {
        const CounterInfo &info = allCounters()[i];
        Word &sum = tally.counters[info.name];
        for (const Hart &hart : harts)
            sum += info.scope != CounterInfo::OneCore || hart.id == core
                       ? hart.counters.values[i]
                       : 0;
    }
    tally.counters["refill_cycles"] = cores[core].refills;
    tally.counters.erase(allCounters()[raw(Counter::AssumedCycles)].name);

    callTree.settle(core, now);
    sampler.account(tally, sheet);
    const Sheet recent = std::exchange(sheet, {});
    for (Tally *start :
         {&jobStart, &region.start, &statistics.start, &beforeReset.start})
        start->sheet.add(recent);
    for (Span &item : items)
        item.start.sheet.add(recent);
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
    if (args[1] == XPC_LATENCY_TAG) {
        const double cycles =
            static_cast<double>(args[2]) * cyclesPerNanosecond;
        return cycles < 1e18 ? sheet.told.add(std::llround(cycles))
                             : misuse("xpc_latency was given a negative time");
    }
    const bool tagged = args[1] == XPC_REGION_TAG;
    if (!tagged && !enabled()) // a script's own, with no rows to get wrong
        return;
    if (region.open && region.tagged && tagged)
        return misuse("a region began inside another");
    if (region.open && !tagged) {
        if (items.size() == MaxOpenItems)
            return misuse("over 1024 work items are open at once");
        return items.push_back(
            {core, totals(core, simulator.now()), args[0], args[1]});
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
    region.start = totals(core, simulator.now());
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
    switchPhase("", simulator.now());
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
        writeRow(name, iterations, region.core, tally);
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
        statistics = {core, totals(core, simulator.now()), 0, 0, !dump};
    }
}

void
Recorder::writeSpan(const std::string &name, const Span &span)
{
    Tally tally;
    tally.addSpan(span.start, totals(span.core, simulator.now()));
    writeRow(name, 1, span.core, tally);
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
Recorder::writeRow(const std::string &name, Word iterations, CoreId core,
                   const Tally &tally)
{
    if (tally.sheet.skipped)
        return misuse(
            "the row '" + name +
            "' begins before the first region, and so was not timed; "
            "mark a region, or leave out --fast-forward and --sample");
    Event breakdown;
    for (std::size_t i = 0; i < partNames().size(); ++i)
        breakdown[partNames()[i]] = tally.parts.values[i];
    breakdown["assumed"] = tally.assumed;
    auto seen = tally.counters;
    for (const CounterInfo &info : allCounters()) {
        if (walksUnseen && info.scope == CounterInfo::Walks)
            seen.erase(info.name);
    }
    if (!countsWalkReads)
        seen.erase(allCounters()[raw(Counter::WalkReads)].name);
    Event row{{"job", job},
              {"region", name},
              {"iterations", iterations},
              {"instructions", tally.instructions},
              {"cycles", tally.cycles},
              {"assumed_cycles", tally.assumed},
              {"breakdown", breakdown},
              {"counters", seen}};
    if (functions.profile)
        row["profile"] = callTree.describe(tally.sheet, core);
    tally.sheet.describeLatency(row);
    if (sampler.samples)
        row["sampled"] = tally.sheet.samples.describe();
    log.write("row", std::move(row));
    ++rows;
}

void
Recorder::beginJob(unsigned number)
{
    job = number;
    timeline.beginJob();
    callTree.beginJob(extraCounters);
    arrivals.clear();
    jobStart = totals(0, simulator.now());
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
    timeline.endJob(simulator.now());
    const bool clean = outcome.status == 0 && outcome.crashes.empty();
    if (clean)
        finishSpans();
    inJob = false;
    if (clean && outcome.failure.empty() && problem.empty() && rows == 0) {
        Tally whole;
        whole.addSpan(jobStart, totals(0, simulator.now()));
        writeRow("all", 1, 0, whole);
    }
    if (outcome.failure.empty())
        outcome.failure = problem;
    const bool passed = clean && outcome.failure.empty();

    for (const FaultReport &crash : outcome.crashes) {
        const std::string text =
            describeCrash(crash, outcome.processNames[crash.process]);
        log.write("crash", {{"job", job},
                            {"report", text},
                            {"member", crash.process + 1},
                            {"pc", crash.pc},
                            {"from", arrivals[crash.pc]},
                            {"entries", functions.entries}});
        simulator.report(text);
    }
    if (!outcome.failure.empty())
        simulator.report(outcome.failure);
    log.write("job", {{"job", job},
                      {"status", static_cast<Word>(outcome.status)},
                      {"failure", outcome.failure}});
    return passed;
}

void
Recorder::absorbAssumedCycles(const std::function<Cycle(CoreId)> &so_far)
{
    const auto restart = [&](Tally &start, CoreId core) {
        start.assumed -= so_far(core);
        start.cycles += start.assumed;
    };
    restart(jobStart, 0);
    restart(region.start, region.core);
    for (auto &[name, tally] : region.phases)
        tally.cycles += tally.assumed;
    statistics = beforeReset = {0, jobStart};
}

void
Recorder::transfer(Archive &archive)
{
    // Simulators hold references to the counters, so the map must stay.
    auto saved = extraCounters;
    archive(cores, marks, saved, instructions, job, jobStart, rows, problem,
            region);
    if (!archive.isFirstFormat()) {
        archive(items, statistics, beforeReset, dumps, regionDumps, inJob,
                assumed);
    } else {
        inJob = true;
    }
    forgetStretches();
    for (const auto &[name, count] : saved)
        extraCounters[name] = count;
}

} // namespace xpc
