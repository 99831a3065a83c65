#ifndef XPC_BINDING_SE_GLOBAL_PROCESSES_HH
#define XPC_BINDING_SE_GLOBAL_PROCESSES_HH

// Makes gem5's Processes, each with a page table of its own, act as the one
// global address space.

#include "mem/request.hh"
#include "sim/faults.hh"
#include "sim/xpc/syscalls/linux_abi.hh"

namespace gem5
{
class Process;
} // namespace gem5

namespace xpc
{

class Core;

/** If its image lies in the global window, move its stack and mappings to the
 * same block, and return true. They also move from where Linux would never
 * have them, as gem5 does for RISC-V. */
bool arrangeProcess(gem5::Process &process, const LinuxAbi &abi);

/** For an instruction. It sets the physical address, or returns a fault. */
gem5::Fault translateGlobal(Core &core, const gem5::RequestPtr &request,
                            Access access);

} // namespace xpc

#endif // XPC_BINDING_SE_GLOBAL_PROCESSES_HH
