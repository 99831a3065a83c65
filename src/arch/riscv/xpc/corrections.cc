#include "arch/riscv/xpc/corrections.hh"

#include "arch/generic/xpc/faults.hh"
#include "arch/generic/xpc/insts/static_inst.hh"
#include "arch/riscv/isa.hh"
#include "arch/riscv/xpc/firmware.hh"
#include "sim/core.hh"

namespace xpc::riscv
{

namespace
{

using Kind = Parsed::Kind;

/** Stock syscall emulation gives a program the host's time. */
class ReadCounter : public StaticInst
{
  public:
    ReadCounter(AddOn &add_on, const Parsed &parsed)
        : StaticInst(add_on, "read_counter", gem5::IntAluOp, 0),
          kind(parsed.kind)
    {
        flags[IsInteger] = flags[IsNonSpeculative] = true;
        addDest(addOn.port.gpr(parsed.result ? parsed.result : ZeroRegister));
    }

    gem5::Fault execute(gem5::ExecContext *xc,
                        gem5::trace::InstRecord *) const override
    {
        if (kind == Kind::ReadRetired) {
            const Exception refusal = unsupported("rdinstret");
            return kernelFault(coreOf(xc), refusal.cause, refusal.detail);
        }
        xc->setRegOperand(
            this, 0,
            kind == Kind::ReadCycle
                ? addOn.now()
                : timeAt(gem5::curTick(), gem5::sim_clock::Frequency));
        return gem5::NoFault;
    }

  private:
    const Kind kind;
};

class EnvironmentCall : public StaticInst
{
  public:
    EnvironmentCall(AddOn &add_on, const gem5::StaticInstPtr &inner)
        : StaticInst(add_on, "ecall", gem5::No_OpClass, inner->getEMI()),
          inner(inner)
    {
        flags[IsSyscall] = flags[IsSerializeAfter] = flags[IsNonSpeculative] =
            true;
    }

    gem5::Fault execute(gem5::ExecContext *xc,
                        gem5::trace::InstRecord *trace) const override
    {
        if (xc->readMiscReg(stock::MISCREG_PRV) == stock::PRV_U)
            return inner->execute(xc, trace);
        Core &core = coreOf(xc);
        return hostFault(core, "sbi", [&core] { firmware->serve(core); });
    }

  private:
    const gem5::StaticInstPtr inner;
};

} // anonymous namespace

gem5::StaticInstPtr
correctionOf(AddOn &add_on, const gem5::StaticInstPtr &inst,
             const Parsed &parsed)
{
    const bool counts = parsed.kind >= Kind::ReadCycle;
    if (add_on.host ? firmware && parsed.kind == Kind::ReadTime : counts)
        return new ReadCounter(add_on, parsed);
    if (firmware && parsed.kind == Kind::Syscall)
        return new EnvironmentCall(add_on, inst);
    return nullptr;
}

} // namespace xpc::riscv
