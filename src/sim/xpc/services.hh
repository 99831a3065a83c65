#ifndef XPC_SIM_SERVICES_HH
#define XPC_SIM_SERVICES_HH

#include "mem/xpc_engine/hart.hh"
#include "sim/xpc/call_chains.hh"

namespace xpc
{

/** What the kernel lends to its parts for dIPC and SkyBridge. */
struct Services
{
    Isa isa;
    const Config &config;
    const Convention &convention;
    Machine &machine;
    KernelMemory &memory;
    std::vector<Hart> &harts;
    Threads &threads;
    Processes &processes;
    Scheduler &scheduler;
    CallChains &chains;

    /** CODOMs' page attributes, which all cores share. */
    PageAttributes &pages() const { return harts.front().shared->pages; }
    bool dead(ProcessId process) const
    {
        return processes[indexOf(process)].dead;
    }
    /** When to look again at a time-out that could not strike. It varies, to
     * fall out of step with a loop. */
    Cycle soon() const { return machine.now() + 200 + machine.now() % 61; }
};

} // namespace xpc

#endif // XPC_SIM_SERVICES_HH
