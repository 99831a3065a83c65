#ifndef XPC_ARCH_GENERIC_FAULTS_HH
#define XPC_ARCH_GENERIC_FAULTS_HH

#include "mem/xpc_engine/faults.hh"
#include "sim/faults.hh"

namespace xpc
{

class Core;

/** A fault for our kernel. Stock gem5 would panic. */
gem5::Fault kernelFault(Core &core, Cause cause, Word detail);

/** The same, unless gem5 can map the page, as it does on first touch. */
gem5::Fault pageFault(Core &core, Access access, VirtAddr address);

gem5::Fault interruptFault(Core &core);

} // namespace xpc

#endif // XPC_ARCH_GENERIC_FAULTS_HH
