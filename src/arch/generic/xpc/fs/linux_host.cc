#include "arch/generic/xpc/fs/linux_host.hh"

#include "arch/generic/xpc/add_on.hh"
#include "mem/xpc_engine/core/marks.h"
#include "mem/xpc_engine/devices/queue_pair.h"
#include "sim/system.hh"

namespace xpc
{

namespace
{

// On every ISA a table has 512 descriptors, whose bit 0 means present.
constexpr unsigned LevelBits = 9;

constexpr Word MaxProcesses = 1 << 16;
constexpr Word MaxText = 4096;

} // anonymous namespace

const SystemPort &
LinuxHost::port() const
{
    return addOn.core(CoreId{0}).paging->port();
}

ProcessId
LinuxHost::processAt(Word root) const
{
    const auto found = processes.find(port().spaceOf(root));
    return found == processes.end() ? ProcessId{} : found->second;
}

void
LinuxHost::identifyAll()
{
    for (CoreId id = 0; id < addOn.sim.harts.size(); ++id)
        addOn.core(id).paging->identify();
}

ProcessId
LinuxHost::enrol(Core &core, Word address, Word other_root)
{
    // The first numbers are for the blocks of the global address space.
    roots.resize(std::max<Word>(roots.size(),
                                globalWindow.bytes / globalWindow.blockBytes));
    const Word root = other_root ? other_root : core.hart.regs[Reg::Root];
    if (core.hart.has(Hook::SharesSpace) && inGlobalWindow(address) &&
        !inKernelBlock(address)) {
        roots[indexOf(Block(address).owner())] = root;
        return Block(address).owner();
    }
    if (processes
            .try_emplace(port().spaceOf(root), ProcessId{roots.size() + 1})
            .second) {
        roots.push_back(root);
        identifyAll();
    }
    return processAt(root);
}

std::optional<PhysAddr>
LinuxHost::translate(ProcessId id, VirtAddr address) const
{
    if (indexOf(id) >= roots.size() || inLinuxKernel(raw(address)))
        return {};
    return walk(roots[indexOf(id)], address);
}

std::optional<PhysAddr>
LinuxHost::walk(Word root, VirtAddr address,
                std::vector<PhysAddr> *descriptors) const
{
    Word frame = root & FrameBits;
    unsigned shift =
        PageShift + conventionOf(addOn.sim.isa).pageLevels * LevelBits;
    for (bool last = false; !last;) {
        if (!addOn.system().isMemAddr(frame))
            return {};
        shift -= LevelBits;
        const Word index = (raw(address) >> shift) % (Word{1} << LevelBits);
        const PhysAddr place{frame + index * sizeof(Word)};
        if (descriptors)
            descriptors->push_back(place);
        const Word descriptor = addOn.sim.memory.read(place);
        if ((descriptor & 1) == 0)
            return {};
        frame = port().frameOf(descriptor);
        last = shift == PageShift || port().isBlock(descriptor);
    }
    const Word within = (Word{1} << shift) - 1;
    const Word physical = (frame & ~within) | (raw(address) & within);
    return addOn.system().isMemAddr(physical)
               ? std::optional(PhysAddr{physical})
               : std::nullopt;
}

std::string
LinuxHost::text(Core &core, Word address)
{
    return addOn.sim.memory
        .readString(enrol(core, address), VirtAddr{address}, MaxText)
        .value_or("?");
}

void
LinuxHost::beginWork(Core &core, const Arguments &args)
{
    Recorder &recorder = addOn.sim.recorder;
    recording = recorder.enabled();
    recorder.omitWalks(!addOn.isTiming() && !recorder.sampler.skips);
    recorder.countsWalkReads = false;
    for (const auto &unit : addOn.sim.chip.units.all) {
        if (unit->hear(core.hart, args[1], args[0]))
            return;
    }
    if (addOn.sim.kernel.units.first(&KernelUnit::hear, args[1], args[0]))
        return;
    switch (args[1]) {
    case QP_TAG: return card.attach(PhysAddr{args[0]});
    case XPC_MARKS_TAG:
        return recorder.declareMarks(enrol(core, args[4], args[2]),
                                     VirtAddr{args[4]}, VirtAddr{args[5]});
    case XPC_JOB_BEGIN_TAG:
        // The pages of the last job's page tables may be anyone's by now.
        processes.clear();
        roots.clear();
        identifyAll();
        recorder.forgetMarks();
        recorder.functions.entries.clear();
        members = {};
        inJob = true;
        return recorder.beginJob(static_cast<unsigned>(args[0]));
    case XPC_CRASH_TAG:
        if (inJob && args[5] < MaxProcesses) {
            crashes.push_back({args[2], args[3], args[4], args[5]});
            names.resize(std::max<Word>(names.size(), args[5] + 1));
            names[args[5]] = text(core, args[0]);
        }
        return;
    case XPC_JOB_END_TAG:
        return endJob(static_cast<int>(args[0]),
                      args[2] ? text(core, args[2]) : "");
    default:
        return recorder.beginWork(
            core.id, enrol(core, core.tc()->pcState().instAddr()), args);
    }
}

void
LinuxHost::endJob(int status, std::string failure)
{
    if (std::exchange(inJob, false)) {
        addOn.sim.recorder.endJob({status, std::move(failure),
                                   std::exchange(crashes, {}),
                                   std::exchange(names, {})});
    }
}

void
LinuxHost::abandon(const std::string &why)
{
    endJob(1, why);
}

// The driver reads the engine's sizes at first use. Until then a checkpoint
// suits an engine of any size.
void
LinuxHost::transfer(Archive &archive)
{
    Simulation &sim = addOn.sim;
    if (card.attached())
        throw std::runtime_error("a checkpoint cannot hold /dev/" QP_DEVICE
                                 ", which is open");
    if (sim.transferHardware(archive, recording || sim.hardwareInUse()))
        archive(processes, roots, recording, inJob, crashes, names);
    for (const auto &[space, id] : std::exchange(processes, {}))
        processes[port().spaceOf(roots[indexOf(id)])] =
            id; // version 1 has other keys
    identifyAll();
}

} // namespace xpc
