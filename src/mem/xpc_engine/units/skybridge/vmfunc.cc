// VMFUNC leaf 0: switch to an EPT of the EPTP list. Beside its tables, an EPT
// has what follows from them: where the guest's CR3 leads, and the identity
// page.

#include "mem/xpc_engine/core/instruction_set.hh"
#include "mem/xpc_engine/isa/x86.hh"
#include "mem/xpc_engine/units/skybridge/hardware.hh"

namespace xpc
{

namespace
{

void
vmfunc(Builder &p)
{
    constexpr Word Low = 0xffffffff;
    const Expr list = reg(Reg::EptpList);
    const Expr index = gpr(Gpr::Operand) & Low;
    const Expr fits = !(gpr(Gpr::Aux) & Low) && index < SKY_EPTP_SLOTS;
    p.check("virtualised", list, Cause::Illegal, 0);

    const Expr eptp =
        p.when(list && fits, [&] { return p.load("eptp", list + index * 8); });
    Builder::Pair roots, rest;
    p.when(eptp, [&] {
        roots = p.loadPair("roots", eptp + SKY_EPT_GUEST);
        rest = p.loadPair("identity", eptp + SKY_EPT_IDENTITY);
    });
    p.check("eptp", eptp, Cause::Vmfunc);

    p.write(Reg::EptGuest, roots[0]);
    p.write(Reg::EptHost, roots[1]);
    p.write(Reg::Root, roots[1]);
    p.write(Reg::EptIdentity, rest[0]);
    p.write(Reg::EptTables, rest[1]);
    p.price(p.settings().number("skybridge.vmfunc"));
    p.count(Counter::Vmfuncs);
}

const Instruction vmfuncInstruction({Isa::X86,
                                     XPC_VMFUNC_WORD,
                                     XPC_VMFUNC_BYTES,
                                     {{Gpr::Operand, x86::gpr::Rcx},
                                      {Gpr::Aux, x86::gpr::Rax}}},
                                    "vmfunc", vmfunc);

} // anonymous namespace

} // namespace xpc
