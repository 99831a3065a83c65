#ifndef XPC_EMBEDDED_TIMING_MEMORY_PORT_HH
#define XPC_EMBEDDED_TIMING_MEMORY_PORT_HH

#include "embedded/timing/memory_system.hh"
#include "embedded/timing/micro_op.hh"
#include "sim/xpc/tlb/tlb_model.hh"

namespace xpc
{

/** One core's way to memory: its TLBs and its L1s. Each call returns when its
 * answer comes. */
class MemoryPort
{
  public:
    MemoryPort(CoreId core, MemorySystem &memory, TlbModel &tlb,
               const Hart &hart)
        : core(core), memory(memory), tlb(tlb),
          root(hart.regs.values[raw(Reg::Root)])
    {}

    Word lineBytes() const { return memory.lineBytes(); }
    Cycle fetchHitCycles() const { return memory.fetchHitCycles(); }

    Cycle translate(VirtAddr address, PhysAddr physical, Access access,
                    Cycle start)
    {
        return tlb.hits(ProcessId{root}, address, access)
                   ? start
                   : walk(address, physical, access, start);
    }
    /** With any delay that a unit adds. */
    Cycle translate(const DataAccess &access, bool store, Cycle start)
    {
        return access.paged ? translate(access.virt, access.phys,
                                        store ? Access::Store : Access::Load,
                                        start + access.delay)
                            : start;
    }
    Cycle fetch(VirtAddr address, PhysAddr physical, Cycle start)
    {
        return memory.fetch(
            core, physical,
            translate(address, physical, Access::Fetch, start));
    }
    Cycle access(PhysAddr address, bool store, Cycle start, Word pc)
    {
        return memory.access(core, address, store, start, pc);
    }

  private:
    [[gnu::noinline]] Cycle walk(VirtAddr address, PhysAddr physical,
                                 Access access, Cycle start)
    {
        Cycle time = start + tlb.l2Latency;
        if (tlb.hitsL2(ProcessId{root}, address, access))
            return time;
        const TlbModel::Walk walk =
            tlb.beginWalk(ProcessId{root}, address, physical, access);
        for (const PhysAddr read : walk.reads)
            time = memory.walk(core, read, time);
        tlb.finishWalk(walk, time - start);
        return time + walk.secondLevel;
    }

    const CoreId core;
    MemorySystem &memory;
    TlbModel &tlb;
    const Word &root;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_MEMORY_PORT_HH
