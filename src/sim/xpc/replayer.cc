#include "sim/xpc/replayer.hh"

namespace xpc
{

namespace
{

/** Pages keep this many low bits of their number, and so their cache sets. */
constexpr Word KeptColours = 16;

/** A no-op of the same length, from which gem5's decoder finds the next PC. */
std::string
filler(Isa isa, unsigned length)
{
    return isa == Isa::Arm ? "\x1f\x20\x03\xd5"
                           : std::string(length - 1, '\x66') + '\x90';
}

} // anonymous namespace

void
Replayer::allocate()
{
    std::string blank;
    while (blank.size() < PageBytes)
        blank += filler(isa, 1);

    std::array<std::vector<PhysAddr>, KeptColours> spare;
    for (const Word page : image.pages) {
        auto &fitting = spare[(page >> PageShift) % KeptColours];
        while (fitting.empty()) {
            const PhysAddr fresh =
                memory.allocatePage({Zone::Replay, page >> PageShift});
            spare[(raw(fresh) >> PageShift) % KeptColours].push_back(fresh);
        }
        frames[page] = fitting.back();
        fitting.pop_back();
        machine.writePhysical(frames[page], blank.data(), PageBytes);
    }
    for (const TraceInst &inst : image.insts) {
        Word at = inst.pc;
        for (const char byte : filler(isa, inst.length)) {
            memory.write(frames.at(at - at % PageBytes) + at % PageBytes,
                         byte);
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
            memory.space(process).lend(VirtAddr{page}, frame);
    }
    const Trace &path = image.traces[trace];
    thread.replay = {trace, 0, path.steps.size(), alone, thread.registers};
    thread.registers.pc = image.insts[path.steps.front().inst].pc;
    ++harts[thread.core].counters[Counter::Replays];
    if (alone)
        recorder.beginPhase(thread.core, path.phases[path.steps.front().phase],
                            machine.now());
}

const TraceInst *
Replayer::next(CoreId core) const
{
    const Thread *thread = scheduler.current(core);
    if (!thread || !thread->replay.running())
        return nullptr;
    const Replay &replay = thread->replay;
    return &image.insts[image.traces[replay.trace].steps[replay.done].inst];
}

bool
Replayer::inKernelPath(CoreId core) const
{
    const Trace &path = image.traces[scheduler.current(core)->replay.trace];
    return image.insts[path.steps.back().inst].event == Priced::TrapReturn;
}

Replayer::Outcome
Replayer::outcome(CoreId core, const TraceInst &inst, Word older) const
{
    const Outcome usual{inst.target, inst.addresses.data(), false};
    if (!next(core))
        return usual;
    const Replay &replay = scheduler.current(core)->replay;
    const Trace &path = image.traces[replay.trace];
    const Word at = replay.done + older;
    if (at >= replay.steps || &image.insts[path.steps[at].inst] != &inst)
        return usual;
    const bool last = at + 1 == replay.steps;
    return {last ? inst.pc + inst.length
                 : image.insts[path.steps[at + 1].inst].pc,
            path.addresses.data() + path.steps[at].firstAddress, last};
}

void
Replayer::advance(CoreId core, Cycle now)
{
    const TraceInst *inst = next(core);
    if (!inst)
        return;
    Replay &replay = scheduler.current(core)->replay;
    const Trace &path = image.traces[replay.trace];
    const Word phase = path.steps[replay.done++].phase;
    if (!replay.alone)
        return;
    if (inst->event == Priced::RootWrite)
        tlbs[core].switchSpace();
    if (!replay.running() && inst->event == Priced::TrapReturn)
        recorder.endPhaseAtNextRetirement(core);
    else if (!replay.running())
        recorder.beginPhase(core, "", now);
    else if (const Word following = path.steps[replay.done].phase;
             following != phase)
        recorder.beginPhase(core, path.phases[following], now);
}

const Registers &
Replayer::after(CoreId core) const
{
    return scheduler.current(core)->replay.after;
}

} // namespace xpc
