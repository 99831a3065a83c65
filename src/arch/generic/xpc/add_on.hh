#ifndef XPC_BINDING_ADD_ON_HH
#define XPC_BINDING_ADD_ON_HH

#include <map>

#include "arch/generic/xpc/core.hh"
#include "arch/generic/xpc/fs/linux_host.hh"
#include "arch/generic/xpc/se/frames.hh"
#include "arch/generic/xpc/se/traps.hh"
#include "arch/generic/xpc/stats.hh"
#include "sim/clocked_object.hh"
#include "sim/probe/probe.hh"

namespace gem5
{
class Process;
class System;
} // namespace gem5

namespace xpc
{

/** The SimObject `system.xpc`: it holds all of the add-on's state. */
class AddOn final : public gem5::SimObject, public Simulator
{
  public:
    AddOn(const gem5::SimObjectParams &params, const IsaPort &port,
          const Settings &settings);

    // configs/xpc/xpc_addon.py calls these before init().
    void setSystem(gem5::System *system) { _system = system; }
    void addProcess(gem5::Process *process, const ProcessSpec &spec);
    void addCpu(gem5::BaseCPU *cpu, Cycle redirect, Cycle refill);
    /** Report a cache's misses, or a predictor's, with every region. */
    void addCounter(const std::string &name, gem5::SimObject *source);

    gem5::System &system() const { return *_system; }
    gem5::RequestorID requestor() const { return _requestor; }
    Core &core(CoreId id) { return cores[id]; }
    Core &core(gem5::ThreadContext *tc) { return cores[tc->contextId()]; }
    gem5::Process *process(ProcessId id) { return processes[indexOf(id)]; }
    const std::vector<gem5::BaseCPU *> &allCpus() const { return cpus; }
    gem5::Tick tickOf(Cycle cycle) const
    {
        return cycle * clock->clockPeriod();
    }
    bool isTiming() const;
    bool hasStarted() const { return started; }
    const Flush &flushOf(gem5::BaseCPU *cpu) const { return flushes.at(cpu); }
    /** From now on. It slows gem5, so it is done only if something needs it.
     */
    void watchRetirements();

    /** A context is about to take over from one of another CPU model. */
    void prepareTakeOver(gem5::ThreadContext *tc);
    void walkerIdle();
    /** Before another CPU takes them over: commit what they have in flight. */
    void settlePredictors();

    gem5::Port &getPort(const std::string &name, gem5::PortID index) override;
    void init() override;
    void regProbeListeners() override;
    void startup() override;
    gem5::DrainState drain() override;
    void memWriteback() override;
    void serialize(gem5::CheckpointOut &cp) const override;
    void unserialize(gem5::CheckpointIn &cp) override;

    Cycle now() const override { return gem5::curTick() / tickOf(1); }
    Word memoryBytes() const override;
    std::optional<PhysAddr> allocatePages(Word count, Spot place) override;
    void releasePage(PhysAddr frame) override;
    void readPhysical(PhysAddr from, void *to, Word size) override;
    void writePhysical(PhysAddr to, const void *from, Word size) override;
    std::optional<PhysAddr> translate(ProcessId id, VirtAddr address) override;
    void mapPage(ProcessId id, VirtAddr page, PhysAddr frame) override;
    void unmapPage(ProcessId id, VirtAddr page, PhysAddr frame) override;
    void mappingsChanged(bool lost_pages) override;
    UserState userState(const Registers &registers) override
    {
        return port.userState(registers);
    }
    void setUserState(Registers &registers, const UserState &state) override
    {
        port.setUserState(registers, state);
    }
    std::string hostPath(ProcessId id, const std::string &path) override;
    void plainThreadCreated(ProcessId id) override;
    Word threadPointer(CoreId id) override
    {
        return port.threadPointer(cores[id].tc());
    }
    void timingChanged() override;
    void setAlarm(std::optional<Cycle> when) override;
    void report(const std::string &text) override;
    void halt(int status) override;

    const IsaPort &port;
    Simulation sim;
    /** The first serves syscall emulation, and the second a full system. */
    Traps traps;
    std::optional<LinuxHost> host;
    /** Our own script runs the simulation, so m5ops act as on the embedded
     * simulator. Under a user's, they are gem5's. */
    bool ownScript = false;
    /** Our own scripts have the first region rephase the DRAM. */
    bool rephasesDram = false;
    /** Set while CPUs that share an MMU change places. */
    bool keepsTlbs = false;
    /** The parameters x86.mend_core and core.fold_constants. */
    const bool mendsCore, foldsConstants;

  private:
    void countMisses(const std::string &name, gem5::SimObject *source);
    void loadProcesses();
    void adoptProcesses();
    void shareOutputFiles();
    void transfer(Archive &archive);
    /** By parameter: what a restored run must keep, beyond the number of
     * processes. */
    Settings::Values fixedValues() const;

    gem5::System *_system = nullptr;
    const gem5::Clocked *clock = nullptr;
    gem5::RequestorID _requestor = 0;
    std::deque<Core> cores;
    std::vector<gem5::Process *> processes;
    std::vector<Registers *> initialRegisters;
    std::vector<gem5::BaseCPU *> cpus;
    std::map<gem5::BaseCPU *, Flush> flushes;
    std::vector<std::pair<std::string, gem5::SimObject *>> counterSources;
    std::vector<std::unique_ptr<gem5::ProbeListener>> listeners;
    /** Pages lie where they would on the embedded simulator, or else where
     * stock gem5 would put them. */
    const bool placesPages;
    std::optional<Placement> placement;
    Frames frames;
    Stats stats;
    bool started = false, watching = false;
    bool sharesSpace = false;
    std::optional<Archive> checkpoint;
};

} // namespace xpc

#endif // XPC_BINDING_ADD_ON_HH
