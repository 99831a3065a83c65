// xorigin result: who made the first call of the chain that led here.

#include "mem/xpc_engine/instruction_set.hh"

namespace xpc
{
namespace
{

void
xorigin(Builder &p)
{
    const Expr first = reg(Reg::LinkBase);
    p.check("depth", first < reg(Reg::Link), Cause::LinkUnderflow);
    const Expr cap = p.load("link_cap", first + XPC_LINK_CAP);

    p.write(Gpr::Operand, cap & ~Word{XPC_VALID});
}

const Instruction instruction(XPC_OP_USER, "xorigin", xorigin);

} // anonymous namespace
} // namespace xpc
