#ifndef XPC_ARCH_RISCV_XPC_CORRECTIONS_HH
#define XPC_ARCH_RISCV_XPC_CORRECTIONS_HH

#include "cpu/static_inst.hh"
#include "sim/xpc/isa/riscv_instruction.hh"

namespace xpc
{
class AddOn;
} // namespace xpc

namespace xpc::riscv
{

/** What stands in for a read of a counter, and for a call of our firmware, or
 * else null. See docs/instruction-set.md. */
gem5::StaticInstPtr correctionOf(AddOn &add_on,
                                 const gem5::StaticInstPtr &inst,
                                 const Parsed &parsed);

} // namespace xpc::riscv

#endif // XPC_ARCH_RISCV_XPC_CORRECTIONS_HH
