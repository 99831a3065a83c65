#ifndef XPC_SIM_UNITS_SKYBRIDGE_EPTP_LISTS_HH
#define XPC_SIM_UNITS_SKYBRIDGE_EPTP_LISTS_HH

#include "mem/xpc_engine/units/skybridge/hardware.hh"
#include "mem/xpc_engine/units/skybridge/policy.h"
#include "sim/xpc/kernel/kernel.hh"

namespace xpc::skybridge
{

constexpr Zone OwnZone{5};

/** The Rootkernel's part: each process's EPTP list, and the EPTs that it
 * names. */
class EptpLists
{
  public:
    /** When the list's owner last called a server. */
    using LastUse = std::function<Word(Word server)>;

    explicit EptpLists(Kernel &kernel) : kernel(kernel) {}

    /** A list with only the process's own EPT, in slot 0, and an identity
     * page. */
    void add(ProcessId process);
    bool has(ProcessId process) const { return lists.count(process) != 0; }

    /** The slot of a server, which `host` runs. A full list loses its least
     * recently used one. */
    Word load(ProcessId owner, Word server, ProcessId host, Word now,
              const LastUse &last_use, Counters &counters);
    /** Do what VMFUNC does. */
    void enter(EngineRegisters &regs, ProcessId owner, ProcessId host);
    /** Whose address space a thread is in, by the identity page that it sees.
     */
    ProcessId identify(const EngineRegisters &regs) const
    {
        return kernel.memory.read<ProcessId>(PhysAddr{regs[Reg::EptIdentity]});
    }
    /** Empty every slot that leads to a process. */
    void drop(ProcessId dead);

    void reset() { lists.clear(); }
    void transfer(Archive &archive) { archive(lists); }
    /** A checkpoint of the first format has none, and a process for a CR3. */
    void addTables();

  private:
    struct Slot
    {
        /** Server ids start at 1. */
        Word server;
        ProcessId host;
        Word loaded;
    };
    struct List
    {
        PhysAddr table{}, identity{};
        std::vector<Slot> slots;
        std::map<ProcessId, PhysAddr> epts;

        void transfer(Archive &a) { a(table, identity, slots, epts); }
    };

    void build(PhysAddr ept, ProcessId owner, ProcessId host);
    PhysAddr eptOf(ProcessId owner, ProcessId host);
    void put(ProcessId owner, Word index, const Slot &slot);

    Kernel &kernel;
    std::map<ProcessId, List> lists;
};

} // namespace xpc::skybridge

#endif // XPC_SIM_UNITS_SKYBRIDGE_EPTP_LISTS_HH
