#ifndef XPC_ARCH_GENERIC_GLOBAL_PROCESSES_HH
#define XPC_ARCH_GENERIC_GLOBAL_PROCESSES_HH

// Makes gem5's Processes, each with a page table of its own, act as dIPC's one
// address space.

#include "mem/request.hh"
#include "sim/faults.hh"
#include "sim/xpc/machine.hh"

namespace gem5
{
class Process;
} // namespace gem5

namespace xpc
{

class Core;

/** If its image lies in the global window, move its stack and mappings to the
 * same block. */
bool placeInBlock(gem5::Process &process);

/** For an instruction. It sets the physical address, or returns a fault. */
gem5::Fault translateGlobal(Core &core, const gem5::RequestPtr &request,
                            Access access);

} // namespace xpc

#endif // XPC_ARCH_GENERIC_GLOBAL_PROCESSES_HH
