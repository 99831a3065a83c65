#ifndef XPC_EMBEDDED_ISA_OWN_MICRO_OPS_HH
#define XPC_EMBEDDED_ISA_OWN_MICRO_OPS_HH

#include "embedded/timing/op.hh"
#include "mem/xpc_engine/core/program.hh"
#include "mem/xpc_engine/isa/convention.hh"
#include "sim/xpc/kernel/stand_in.hh"

namespace xpc
{

// The instructions that belong to no ISA, split as the add-on splits them.

void splitProgram(const Program &program, const Encoding &encoding, Op &op);
Op splitStandIn(const StandIn &inst, bool thread_pointer_flushes);

} // namespace xpc

#endif // XPC_EMBEDDED_ISA_OWN_MICRO_OPS_HH
