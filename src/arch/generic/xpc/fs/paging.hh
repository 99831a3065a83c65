#ifndef XPC_BINDING_FS_PAGING_HH
#define XPC_BINDING_FS_PAGING_HH

#include "arch/generic/mmu.hh"
#include "arch/generic/xpc/fs/first_level_tlbs.hh"
#include "arch/generic/xpc/fs/system_port.hh"
#include "mem/xpc_engine/core/faults.hh"
#include "sim/xpc/kernel/simulator.hh"

namespace xpc
{

class Core;

/**
 * One core of a full system, where gem5's own TLBs and walkers do the work.
 * This keeps the engine's root and the ISA's the same, counts the walks,
 * sees the events that have a price, and takes the engine's faults to the
 * kernel.
 */
class Paging
{
  public:
    Paging(Core &core, std::unique_ptr<SystemPort> port,
           const Settings &settings);

    const SystemPort &port() const { return *_port; }
    /** The process that is running, or 0 if it has not made itself known. */
    ProcessId process() const { return _process; }
    void identify();

    /** The kernel, or a fault, writes a misc register that has a role. */
    void write(SystemPort::Role role, gem5::RegIndex index, Word value,
               const SystemPort::Write &stock);
    /** The engine has written its root. */
    void engineSwitched();

    /** The bits above those that a page table takes are all alike. */
    bool isCanonical(VirtAddr address) const
    {
        return raw(address) + half < 2 * half;
    }
    bool unmappable(VirtAddr address) const;
    /** What to give the stock MMU in place of a CPU's translation. */
    gem5::BaseMMU::Translation *follow(gem5::BaseMMU::Translation *translation,
                                       gem5::BaseMMU::Mode mode);
    /** `arrive` follows when the price has been paid. */
    void sendIpi(const std::function<void()> &arrive);
    /** A store to a device has been translated. It may send an IPI. */
    void storesToDevice(gem5::Request &request);
    /** A fault of the stock MMU's, made safe for our instructions. */
    static gem5::Fault adapt(const gem5::Fault &fault,
                             const gem5::RequestPtr &request,
                             gem5::BaseMMU::Mode mode);

    /** As an undefined instruction, with its cause in the fault registers. */
    void raise(CauseId cause, Word detail);

  private:
    class Followed;

    /** What a second level of tables adds to a walk that has ended. */
    std::vector<PhysAddr> nestedReads(const gem5::Request &request);
    void kernelSwitched(SystemPort::RootWrite write);
    void spaceChanged(bool flushed);
    /** Returns how much later than the controller's own time it must come. */
    Cycle sendsIpi();

    Core &core;
    const std::unique_ptr<SystemPort> _port;
    const bool tagged;
    /** Of the address space. */
    const Word half;
    FirstLevelTlbs firstLevel;
    ProcessId _process{};
    Word switches = 0, engineSwitches = 0;
    /** Walks overlap, and may end in any order. A cycle counts once. */
    unsigned walks = 0;
    Cycle countedUntil = 0;
};

} // namespace xpc

#endif // XPC_BINDING_FS_PAGING_HH
