#include "arch/generic/xpc/add_on.hh"

#include <fcntl.h>

#include <algorithm>
#include <set>

#include "arch/generic/mmu.hh"
#include "arch/generic/xpc/internals/store_buffers.hh"
#include "arch/generic/xpc/listener.hh"
#include "arch/generic/xpc/se/adoption.hh"
#include "arch/generic/xpc/se/global_processes.hh"
#include "cpu/base.hh"
#include "cpu/pred/bpred_unit.hh"
#include "mem/cache/base.hh"
#include "mem/page_table.hh"
#include "sim/core.hh"
#include "sim/fd_array.hh"
#include "sim/full_system.hh"
#include "sim/process.hh"
#include "sim/sim_exit.hh"
#include "sim/system.hh"

namespace xpc
{

AddOn::AddOn(const gem5::SimObjectParams &params, const IsaPort &port,
             const Settings &settings)
    : SimObject(params), port(port), sim(port.isa(), settings, *this),
      traps(*this, sim.harts.size()),
      mendsCore(settings.flag("x86.mend_core")),
      foldsConstants(settings.flag("core.fold_constants")),
      placesPages(settings.flag("placement")), stats(this, sim.harts)
{
    for (CoreId id = 0; id < sim.harts.size(); ++id)
        cores.emplace_back(*this, id);
    if (!gem5::FullSystem)
        return;
    host.emplace(*this);
    globalWindow = port.systemPort()->globalWindow();
    for (Core &core : cores)
        core.paging.emplace(core, port.systemPort(), settings);
}

void
AddOn::addProcess(gem5::Process *process, const ProcessSpec &spec)
{
    processes.push_back(process);
    sharesSpace |= arrangeProcess(*process, linuxAbiOf(sim.isa));
    initialRegisters.push_back(&sim.kernel.lives.addProcess(spec));
}

void
AddOn::addCpu(gem5::BaseCPU *cpu, Cycle redirect, Cycle refill)
{
    cpus.push_back(cpu);
    clock = cpus.front();
    flushes[cpu] = {redirect, refill, port.threadPointerFlushes()};
}

void
AddOn::addCounter(const std::string &name, gem5::SimObject *source)
{
    counterSources.emplace_back(name, source);
}

gem5::Port &
AddOn::getPort(const std::string &name, gem5::PortID index)
{
    if (name == "walker")
        return cores.at(index).walker.port;
    return SimObject::getPort(name, index);
}

void
AddOn::init()
{
    // A requestor adds a column to gem5's stats, so take one only if needed.
    if (cores.front().walker.port.isConnected())
        _requestor = _system->getRequestorId(this, "walker");
}

void
AddOn::regProbeListeners()
{
    for (Core &core : cores) {
        if (sharesSpace || host)
            core.checks.watch();
    }
    const bool priced = sim.prices.of(Priced::Trap) ||
                        sim.prices.of(Priced::TrapReturn) ||
                        sim.prices.of(Priced::ThreadPointer);
    if (sim.recorder.enabled() || sim.kernel.feed || host || priced)
        watchRetirements();
    if (!sim.recorder.enabled())
        return;
    for (const auto &[name, source] : counterSources)
        countMisses(name, source);
}

// A prefetch names no core.
void
AddOn::countMisses(const std::string &name, gem5::SimObject *source)
{
    CoreId owner = 0;
    for (gem5::BaseCPU *cpu : cpus) {
        if (source->name().rfind(cpu->name() + ".", 0) == 0)
            owner = cpu->cpuId();
    }
    const auto count = [this, &total = sim.recorder.counter(name)](CoreId id) {
        ++total;
        if (sim.recorder.callTree.enabled)
            sim.recorder.callTree.claimMisses(id);
    };
    const auto of_cache = [=](const gem5::CacheAccessProbeArg &access) {
        const gem5::RequestPtr &request = access.pkt->req;
        count(request->hasContextId() ? request->contextId() : owner);
    };
    listeners.push_back(
        dynamic_cast<gem5::BaseCache *>(source)
            ? listen<gem5::CacheAccessProbeArg>(source, "Miss", of_cache)
            : listen<Word>(source, "Misses", [=](Word) { count(owner); }));
}

void
AddOn::settlePredictors()
{
    for (const auto &[name, source] : counterSources) {
        if (auto *unit =
                dynamic_cast<gem5::branch_prediction::BPredUnit *>(source))
            unit->update(~gem5::InstSeqNum{0}, 0);
    }
}

void
AddOn::timingChanged()
{
    gem5::exitSimLoop("xpc timing");
}

void
AddOn::watchRetirements()
{
    if (std::exchange(watching, true))
        return;
    for (gem5::BaseCPU *cpu : cpus) {
        listeners.push_back(listen<Word>(
            cpu, "RetiredInstsPC",
            [this, cpu, kind = pipelineOf(cpu),
             own = static_cast<Core *>(nullptr)](Word pc) mutable {
                if (!own) // a context has no id until it runs
                    own = &core(cpu->getContext(0));
                own->retired(pc, kind);
            }));
    }
}

void
AddOn::startup()
{
    started = true;
    shareOutputFiles();
    if (!checkpoint) {
        if (host)
            return;
        loadProcesses();
        adoptProcesses();
        sim.kernel.jobs.start();
        return traps.start(false);
    }

    // Not in unserialize(): the kernel needs the clock and its memory back.
    adoptProcesses();
    transfer(*checkpoint);
    checkpoint.reset();
    stats.resetStats();
    if (host)
        return;
    for (Core &core : cores)
        core.bindProcess();
    traps.start(true);
}

void
AddOn::loadProcesses()
{
    for (std::size_t index = processes.size(); index-- > 0;) {
        const auto &contexts = processes[index]->contextIds;
        for (const gem5::ContextID id : contexts)
            cores[id].hart.regs[Reg::Root] = index + 1;
        if (!contexts.empty())
            cores[contexts.front()].save(*initialRegisters[index]);
    }

    // gem5 loads a process through a context, so the others borrow one.
    Core &lender = cores.front();
    Registers own;
    lender.save(own);
    for (std::size_t index = 0; index < processes.size(); ++index) {
        if (!initialRegisters[index]->rest.empty())
            continue;
        lender.hart.regs[Reg::Root] = index + 1;
        lender.bindProcess();
        processes[index]->initState();
        lender.save(*initialRegisters[index]);
        lender.load(own);
    }
    lender.hart.counters = {};
    lender.hart.owed = 0;
}

void
AddOn::adoptProcesses()
{
    Os &os = sim.kernel.os;
    std::vector<LoadedPages> loaded;
    if (placesPages) { // all must leave gem5's frames before any takes ours
        placement.emplace(memoryBytes(), sim.settings.number("seed"));
        for (gem5::Process *each : processes)
            loaded.push_back(takePages(*each));
    }
    for (Word number = 1; number <= processes.size(); ++number) {
        const ProcessId id{number};
        os.addTask(launchOf(*process(id)));
        if (placesPages)
            placeProgram(*process(id), loaded[indexOf(id)], sim.memory, id);
        else if (!checkpoint)
            adoptProgram(*process(id), sim.memory.space(id));
        else if (checkpoint->isFirstFormat())
            adoptRestored(*process(id), os, id);
    }
    // A user's script may stop while its processes live.
    gem5::registerExitCallback([this] {
        for (Word number = 1; number <= processes.size(); ++number)
            sim.memory.space(ProcessId{number}).flush();
    });
}

// Each Process opens its output by name, and would overwrite the others'.
void
AddOn::shareOutputFiles()
{
    for (gem5::Process *process : processes) {
        for (const int fd : {STDOUT_FILENO, STDERR_FILENO}) {
            const auto file = std::dynamic_pointer_cast<gem5::FileFDEntry>(
                (*process->fds)[fd]);
            if (file && file->getSimFD() > STDERR_FILENO)
                fcntl(file->getSimFD(), F_SETFL, O_APPEND);
        }
    }
}

// gem5 insists that both contexts have the same Process.
void
AddOn::prepareTakeOver(gem5::ThreadContext *tc)
{
    if (!started)
        return;
    for (Core &core : cores) {
        if (core.tc()->cpuId() != tc->cpuId())
            continue;
        core.flushRetirement();
        tc->setProcessPtr(core.tc()->getProcessPtr());
    }
}

gem5::DrainState
AddOn::drain()
{
    for (gem5::BaseCPU *cpu : cpus) {
        dropSquashedFetch(cpu);
        finishBeforeHalting(cpu);
    }
    const bool busy = std::any_of(cores.begin(), cores.end(), [](Core &core) {
        return core.walker.busy() || core.stall.busy();
    });
    return busy ? gem5::DrainState::Draining : gem5::DrainState::Drained;
}

void
AddOn::walkerIdle()
{
    if (drainState() == gem5::DrainState::Draining &&
        drain() == gem5::DrainState::Drained)
        signalDrainDone();
}

// This comes just before a checkpoint. The stock x86 TLB cannot restore the
// entries of several processes.
void
AddOn::memWriteback()
{
    for (Core &core : cores) {
        if (processes.size() > 1 || host)
            core.tc()->getMMUPtr()->flushAll();
    }
}

void
AddOn::transfer(Archive &archive)
{
    try {
        if (host)
            return host->transfer(archive);
        traps.transfer(archive);
        sim.transfer(archive);
        if (!archive.isFirstFormat())
            archive(frames);
    } catch (const std::runtime_error &error) {
        fatal("xpc: %s", error.what());
    }
}

// Saved times are in cycles, and tables in memory are made for one size.
// Linux's checkpoint may come before any of those.
Settings::Values
AddOn::fixedValues() const
{
    Settings::Values values = sim.shape();
    values["cores"] = std::to_string(cores.size());
    if (!host)
        values["clock"] = std::to_string(tickOf(1));
    return values;
}

void
AddOn::serialize(gem5::CheckpointOut &cp) const
{
    auto &self = const_cast<AddOn &>(*this); // saving changes no guest state
    for (Core &core : self.cores)
        core.flushRetirement();
    Archive archive;
    self.transfer(archive);
    gem5::paramOut(cp, "version", Archive::Version);
    for (const auto &[name, value] : fixedValues()) {
        if (!host || sim.hardwareInUse())
            gem5::paramOut(cp, name, value);
    }
    gem5::arrayParamOut(cp, "state", archive.bytes());
}

void
AddOn::unserialize(gem5::CheckpointIn &cp)
{
    unsigned version = 0;
    gem5::paramIn(cp, "version", version);
    fatal_if(
        version != Archive::FirstVersion && version != Archive::Version,
        "xpc: the checkpoint has version %d, and this xpc reads %d and %d",
        version, Archive::FirstVersion, Archive::Version);
    for (const auto &[name, value] : fixedValues()) {
        std::string saved = value;
        gem5::optParamIn(cp, name, saved);
        fatal_if(saved != value,
                 "xpc: the checkpoint was made with another value of %s",
                 name);
    }
    Archive::Bytes bytes;
    gem5::arrayParamIn(cp, "state", bytes);
    checkpoint.emplace(std::move(bytes), version);
    checkpoint->convertSimulatorBytes = [this](Archive::Bytes &rest) {
        Word size = 0;
        for (const gem5::RegId &reg : port.otherRegisters())
            size += reg.regClass().regBytes();
        port.upgradeRest(rest, size - rest.size());
        fatal_if(
            rest.size() != size,
            "xpc: the checkpoint was made by a gem5 with other registers");
    };
}

bool
AddOn::isTiming() const
{
    return _system->isTimingMode();
}

Word
AddOn::memoryBytes() const
{
    return _system->memSize();
}

std::optional<PhysAddr>
AddOn::allocatePages(Word count, Spot place)
{
    return placement ? placement->allocate(count, place)
                     : frames.allocate(*_system, count);
}

void
AddOn::releasePage(PhysAddr frame)
{
    static constexpr std::array<std::uint8_t, PageBytes> Zeros{};
    if (!_system->isMemAddr(raw(frame))) // a device that a script has mapped
        return;
    writePhysical(frame, Zeros.data(), Zeros.size());
    if (placement)
        placement->release(frame);
    else
        frames.release(*_system, frame);
}

void
AddOn::readPhysical(PhysAddr from, void *to, Word size)
{
    _system->physProxy.readBlob(raw(from), to, size);
    if (const auto id = traps.served())
        readStoreBuffer(cores[*id].tc()->getCpuPtr(), from, to, size);
}

void
AddOn::writePhysical(PhysAddr to, const void *from, Word size)
{
    _system->physProxy.writeBlob(raw(to), from, size);
    if (const auto id = traps.served())
        writeStoreBuffer(cores[*id].tc()->getCpuPtr(), to, from, size);
}

std::optional<PhysAddr>
AddOn::translate(ProcessId id, VirtAddr address)
{
    return host->translate(id, address);
}

void
AddOn::mapPage(ProcessId id, VirtAddr page, PhysAddr frame)
{
    process(id)->pTable->map(raw(page), raw(frame), PageBytes,
                             gem5::EmulationPageTable::Clobber);
}

void
AddOn::unmapPage(ProcessId id, VirtAddr page, PhysAddr)
{
    process(id)->pTable->unmap(raw(page), PageBytes);
}

void
AddOn::mappingsChanged(bool lost_pages)
{
    for (Core &core : cores) {
        core.rights.clear();
        if (lost_pages)
            core.tc()->getMMUPtr()->flushAll();
    }
}

std::string
AddOn::hostPath(ProcessId id, const std::string &path)
{
    return process(id)->checkPathRedirect(path);
}

// Stock gem5 loads the program again for each thread, on AArch64 with a page
// of stack, and then drops that copy. To give the same cycles, we must hand
// out the same physical pages afterwards.
void
AddOn::plainThreadCreated(ProcessId id)
{
    if (placement)
        return;
    std::set<Word> pages;
    for (const auto &segment : process(id)->image.segments()) {
        for (Word at = segment.base; at < segment.base + segment.size;
             at = alignUp(at + 1, PageBytes))
            pages.insert(at / PageBytes);
    }
    frames.skip(*_system, pages.size() + linuxAbiOf(sim.isa).threadStackPages);
}

void
AddOn::setAlarm(std::optional<Cycle> when)
{
    traps.setAlarm(when ? std::optional(tickOf(*when)) : std::nullopt);
}

void
AddOn::report(const std::string &text)
{
    warn("xpc: %s", text);
}

void
AddOn::halt(int status)
{
    traps.halt();
    // gem5's own words, which users' scripts look for.
    gem5::exitSimLoop("exiting with last active thread context", status);
}

} // namespace xpc
