#include "sim/xpc/first_format.hh"

#include "sim/xpc/units/codoms/dipc.hh"
#include "sim/xpc/units/replay/unit.hh"
#include "sim/xpc/units/skybridge/skybridge.hh"
#include "sim/xpc/units/xpc/unit.hh"

namespace xpc
{

FirstFormat::FirstFormat(Simulation &sim, Archive &archive)
    : sim(sim), archive(archive)
{
    constexpr unsigned Registers = 62, Unused = 19;
    Archive::Names &registers = archive.savedNames["register"];
    for (unsigned number = 0; number < Registers; ++number)
        registers.push_back(number == Unused ? "" : std::to_string(number));
    archive.savedNames["counter"] = {"xcalls",
                                     "xrets",
                                     "swapsegs",
                                     "mask_writes",
                                     "prefetches",
                                     "engine_cache_hits",
                                     "engine_cache_misses",
                                     "faults",
                                     "space_switches",
                                     "itlb_misses",
                                     "dtlb_misses",
                                     "tlb_flushes",
                                     "walk_reads",
                                     "walk_cycles",
                                     "replays",
                                     "crossings",
                                     "apl_hits",
                                     "apl_misses",
                                     "denials",
                                     "capability_ops",
                                     "capability_refetches",
                                     "vmfuncs",
                                     "ept_walks",
                                     "eptp_loads",
                                     "eptp_evictions"};
    archive.savedNames["part"] = {"trampoline", "instruction", "kernel",
                                  "tlb",        "transfer",    "other",
                                  "capability"};
}

void
FirstFormat::checkShape()
{
    const Config config(sim.settings);
    const std::array<Word, 4> shape{sim.harts.size(), config.entries,
                                    config.linkDepth,
                                    config.radixCapabilities};
    auto saved = shape;
    archive(saved);
    if (saved != shape) {
        throw std::runtime_error(
            "the checkpoint was made with other values of cores, "
            "xpc.entries, xpc.link_depth or xpc.cap_table");
    }
}

void
FirstFormat::readHarts()
{
    for (Hart &hart : sim.harts)
        archive(hart.regs, engineCacheOf(hart), hart.counters);
}

// Assumed cycles came on top of the simulated ones, by the count of events.
void
FirstFormat::readRecorder()
{
    archive(sim.recorder);
    sim.recorder.absorbAssumedCycles([this](CoreId core) {
        const Counters &counts = sim.harts[core].counters;
        return sim.settings.number("skybridge.vmfunc") *
                   counts[Counter::Vmfuncs] +
               sim.settings.number("skybridge.ept_walk") *
                   counts[Counter::EptWalks] +
               sim.prices.untaggedSwitch * counts[Counter::SpaceSwitches];
    });
}

void
FirstFormat::readThread(Thread &thread)
{
    std::uint8_t state = 0;
    archive(thread.id, state, thread.core, thread.home, thread.tid,
            xpcOf(thread).identity, thread.clearOnExit, thread.futex,
            thread.registers, xpcOf(thread).deadlines, thread.catchers,
            thread.awaited, callerOf(thread), replayOf(thread),
            dipc::dipcOf(thread), thread.depth, thread.timeouts);

    constexpr unsigned FirstHold = 4;
    constexpr std::array Holds{ForEndpoint, ForReply, dipc::ForGuest,
                               dipc::Managing, Receiving};
    if (state >= FirstHold && state < FirstHold + Holds.size()) {
        thread.state = Holds[state - FirstHold].state();
        thread.awaited = Holds[state - FirstHold].name;
    } else {
        using State = Thread::State;
        thread.state = state < FirstHold                   ? State{state}
                       : state == FirstHold + Holds.size() ? State::Serving
                                                           : State::Dead;
    }

    // Every thread's levels counted from its link stack.
    if (!sim.kernel.units.get<XpcUnit>().chains.carries(thread)) {
        for (Catcher &catcher : thread.catchers)
            catcher.level.link -= thread.registers.engine[Reg::Link];
    }
}

void
FirstFormat::readKernel()
{
    Kernel &kernel = sim.kernel;
    kernel.lives.checkProcesses(archive);
    Word count = 0;
    archive(count);
    kernel.threads.resize(count);
    kernel.lives.threadsMade = count;
    for (Thread &thread : kernel.threads)
        readThread(thread);
    archive(count);
    for (Process &process : kernel.processes) {
        XpcProcess &own = xpcOf(process);
        archive(process.dead, process.status, own.segList, own.locks,
                process.entryPc, own.serves);
        process.initialRest =
            kernel.threads[process.mainThread].registers.rest;
    }

    auto &ours = kernel.units.get<XpcUnit>();
    auto &replay = kernel.units.get<ReplayUnit>();
    auto &codoms = kernel.units.get<dipc::Dipc>();
    archive(kernel.scheduler, ours.entries, ours.segments, kernel.os.tickets,
            replay.replayer, replay.endpoints, codoms.domains, codoms.objects,
            kernel.units.get<skybridge::SkyBridge>(), kernel.booted,
            kernel.jobs);
    kernel.units.get<skybridge::SkyBridge>().lists.addTables();
}

void
FirstFormat::readAll()
{
    checkShape();
    readHarts();
    archive(sim.chip.units.get<Codoms>(), sim.memory, sim.shadowTables);
    readRecorder();
    readKernel();
}

bool
FirstFormat::readHardware()
{
    readHarts();
    bool used = false;
    archive(used);
    if (used) {
        checkShape();
        archive(sim.chip.units.get<Codoms>());
        readRecorder();
    }
    return used;
}

} // namespace xpc
