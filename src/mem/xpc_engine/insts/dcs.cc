// The capability stack. It lies in physical memory that no page maps, and only
// privileged code can move its bounds.

#include "mem/xpc_engine/instruction_set.hh"
#include "mem/xpc_engine/insts/capabilities.hh"

namespace xpc
{

namespace
{

const Instruction push(XPC_OP_CAP_PUSH, "cap.push", [](Builder &p) {
    const Expr top = reg(Reg::DcsTop);
    const Expr room = top < reg(Reg::DcsLimit);
    p.check("room", room, Cause::Dcs);
    p.when(room, [&] {
        p.storeCapability("dcs", top, CapabilityExpr::read(), false);
    });
    p.write(Reg::DcsTop, top + CODOMS_CAP_BYTES);
    p.count(Counter::CapabilityOps);
});

const Instruction pop(XPC_OP_CAP_POP, "cap.pop", [](Builder &p) {
    const Expr slot = reg(Reg::DcsTop) - CODOMS_CAP_BYTES;
    const Expr any = reg(Reg::DcsBase) < reg(Reg::DcsTop);
    p.check("depth", any, Cause::Dcs);
    CapabilityExpr::write(
        p, p.when(any, [&] { return p.loadCapability("dcs", slot, false); }));
    p.write(Reg::DcsTop, slot);
    p.count(Counter::CapabilityOps);
});

const Instruction readDcs(XPC_OP_DCS_READ, "dcs.read", [](Builder &p) {
    p.checkPrivilege();
    p.write(Gpr::Operand, reg(Reg::DcsTop));
    p.write(Gpr::Aux, reg(Reg::DcsBase));
    p.write(Gpr::Caller, reg(Reg::DcsLimit));
    p.count(Counter::CapabilityOps);
});

const Instruction writeDcs(XPC_OP_DCS_WRITE, "dcs.write", [](Builder &p) {
    p.checkPrivilege();
    p.write(Reg::DcsTop, gpr(Gpr::Operand));
    p.write(Reg::DcsBase, gpr(Gpr::Aux));
    p.write(Reg::DcsLimit, gpr(Gpr::Caller));
    p.count(Counter::CapabilityOps);
});

} // anonymous namespace

} // namespace xpc
