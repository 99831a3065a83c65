#ifndef XPC_SIM_UNITS_SKYBRIDGE_REWRITER_HH
#define XPC_SIM_UNITS_SKYBRIDGE_REWRITER_HH

#include "sim/xpc/kernel/kernel.hh"

namespace xpc::skybridge
{

// Both have `xpc scan`'s rewriter work on the host, in no simulated time, and
// say in the simulator's log what came of it.

/** Takes VMFUNC's bytes out of a process's code, or changes nothing. */
void rewrite(Kernel &kernel, const Process &process);
/** Under Linux: gives the driver the patch that a sky_order asks for. */
void fillOrder(Kernel &kernel, PhysAddr place);

} // namespace xpc::skybridge

#endif // XPC_SIM_UNITS_SKYBRIDGE_REWRITER_HH
