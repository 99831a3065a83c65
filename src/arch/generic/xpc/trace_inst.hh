#ifndef XPC_ARCH_GENERIC_TRACE_INST_HH
#define XPC_ARCH_GENERIC_TRACE_INST_HH

#include "arch/generic/xpc/cpu_internals.hh"
#include "cpu/static_inst.hh"
#include "sim/xpc/trace.hh"

namespace xpc
{

class AddOn;

/**
 * An instruction that costs what a recorded instruction does, and computes
 * nothing. `emi` is that of the no-op that lies in its place.
 */
gem5::StaticInstPtr makeTraceInst(AddOn &add_on, Pipeline pipeline,
                                  const TraceInst &inst, std::uint64_t emi);

} // namespace xpc

#endif // XPC_ARCH_GENERIC_TRACE_INST_HH
