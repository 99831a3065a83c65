#ifndef XPC_EMBEDDED_ISA_X86_VECTORS_HH
#define XPC_EMBEDDED_ISA_X86_VECTORS_HH

#include "embedded/isa/guest_isa.hh"

namespace xpc
{

/** Adds the micro-ops of an SSE or x87 instruction. `memory` is its operand
 * there, if any, and `address` what that depends on. */
void splitX86Vector(const Disassembly &from, const cs_x86_op *memory,
                    const Sources &address, Op &op);

} // namespace xpc

#endif // XPC_EMBEDDED_ISA_X86_VECTORS_HH
