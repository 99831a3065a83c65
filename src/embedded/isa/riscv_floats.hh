#ifndef XPC_EMBEDDED_ISA_RISCV_FLOATS_HH
#define XPC_EMBEDDED_ISA_RISCV_FLOATS_HH

#include "embedded/timing/op.hh"

namespace xpc::riscv
{

/** Take over a move of a single, for which Unicorn calls no helper. */
void emulateSingleMove(Op &op);

} // namespace xpc::riscv

#endif // XPC_EMBEDDED_ISA_RISCV_FLOATS_HH
