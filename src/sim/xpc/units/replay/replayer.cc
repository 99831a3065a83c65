#include "sim/xpc/units/replay/replayer.hh"

namespace xpc
{

namespace
{

/** Pages keep this many low bits of their number, and so their cache sets. */
constexpr Word KeptColours = 16;

constexpr Zone TraceZone{2};

} // anonymous namespace

void
Replayer::allocate()
{
    std::string blank;
    while (blank.size() < PageBytes)
        blank += kernel.convention.nop(1);

    std::array<std::vector<PhysAddr>, KeptColours> spare;
    for (const Word page : image.pages) {
        auto &fitting = spare[(page >> PageShift) % KeptColours];
        while (fitting.empty()) {
            const PhysAddr fresh =
                kernel.memory.allocatePage({TraceZone, page >> PageShift});
            spare[(raw(fresh) >> PageShift) % KeptColours].push_back(fresh);
        }
        frames[page] = fitting.back();
        fitting.pop_back();
        kernel.simulator.writePhysical(frames[page], blank.data(), PageBytes);
    }
    // From a no-op of the same length, gem5's decoder finds the next PC.
    for (const StandIn &inst : image.insts) {
        Word at = inst.pc;
        for (const char byte : kernel.convention.nop(inst.length)) {
            kernel.memory.write(
                frames.at(at - at % PageBytes) + at % PageBytes, byte);
            ++at;
        }
    }
}

void
Replayer::begin(Thread &thread, Word trace, bool alone)
{
    if (frames.size() < image.pages.size())
        allocate();
    const ProcessId process = thread.registers.process();
    if (!std::exchange(mapped[process], true)) {
        for (const auto &[page, frame] : frames)
            kernel.memory.space(process).lend(VirtAddr{page}, frame);
    }
    const Trace &path = image.traces[trace];
    replayOf(thread) = {trace, 0, path.steps.size(), alone, thread.registers};
    thread.registers.pc = image.insts[path.steps.front().inst].pc;
    ++kernel.chip.harts[thread.core].counters[Counter::Replays];
    if (alone)
        kernel.recorder.beginPhase(thread.core,
                                   path.phases[path.steps.front().phase],
                                   kernel.simulator.now());
}

const StandIn *
Replayer::next(CoreId core) const
{
    const Thread *thread = kernel.scheduler.current(core);
    if (!thread || !replayOf(*thread).running())
        return nullptr;
    const Replay &replay = replayOf(*thread);
    return &image.insts[image.traces[replay.trace].steps[replay.done].inst];
}

bool
Replayer::inKernelPath(CoreId core) const
{
    const Trace &path = image.traces[replayOn(core).trace];
    return image.insts[path.steps.back().inst].event == Priced::TrapReturn;
}

Replayer::Outcome
Replayer::outcome(CoreId core, const StandIn &inst, Word older) const
{
    const Outcome usual{inst.target, inst.addresses.data(), false};
    if (!next(core))
        return usual;
    const Replay &replay = replayOn(core);
    const Trace &path = image.traces[replay.trace];
    const Word at = replay.done + older;
    if (at >= replay.steps || &image.insts[path.steps[at].inst] != &inst)
        return usual;
    const bool last = at + 1 == replay.steps;
    return {last ? inst.pc + inst.length
                 : image.insts[path.steps[at + 1].inst].pc,
            path.addresses.data() + path.steps[at].firstAddress, last};
}

unsigned
Replayer::plainAhead(CoreId core, Outcome *outcomes, unsigned most) const
{
    const Replay &replay = replayOn(core);
    const Trace &path = image.traces[replay.trace];
    const Trace::Step *step = &path.steps[replay.done];
    unsigned count = 0;
    for (; count < most && step != &path.steps.back() &&
           step[0].phase == step[1].phase &&
           image.insts[step->inst].event == Priced::Nothing;
         ++step)
        outcomes[count++] = {image.insts[step[1].inst].pc,
                             path.addresses.data() + step->firstAddress,
                             false};
    return count;
}

void
Replayer::advance(CoreId core, Cycle now)
{
    const StandIn *inst = next(core);
    if (!inst)
        return;
    Replay &replay = replayOn(core);
    const Trace &path = image.traces[replay.trace];
    const Word phase = path.steps[replay.done++].phase;
    replay.ended = now;
    if (!replay.alone)
        return;
    if (inst->event == Priced::RootWrite)
        kernel.tlbs[core].switchSpace();
    if (!replay.running() && inst->event == Priced::TrapReturn)
        kernel.recorder.endPhaseAtNextRetirement(core);
    else if (!replay.running())
        kernel.recorder.beginPhase(core, "", now);
    else if (const Word following = path.steps[replay.done].phase;
             following != phase)
        kernel.recorder.beginPhase(core, path.phases[following], now);
}

} // namespace xpc
