#ifndef XPC_ARCH_RISCV_XPC_ISA_HH
#define XPC_ARCH_RISCV_XPC_ISA_HH

#include "arch/generic/xpc/subclasses.hh"
#include "arch/riscv/isa.hh"
#include "arch/riscv/regs/int.hh"
#include "arch/riscv/xpc/firmware.hh"
#include "cpu/base.hh"
#include "params/RiscvISA.hh"
#include "sim/full_system.hh"

namespace xpc::riscv
{

/** gem5's, then the temporaries of our micro-ops, and last their ticket. */
inline constexpr gem5::RegClass
    WideIntegers(gem5::IntRegClass, gem5::IntRegClassName,
                 stock::int_reg::NumRegs + InstructionSet::Temporaries + 1,
                 gem5::debug::IntRegs);

/** A CPU sizes its register files as it is made. Only then does it see ours,
 * so checkpoints stay as stock gem5 writes them. */
class OurIsa : public IsaObject<stock::ISA>
{
  public:
    OurIsa(const gem5::RiscvISAParams &params, AddOn &add_on)
        : IsaObject(params, add_on)
    {
        _regClasses[gem5::IntRegClass] = &WideIntegers;
    }

    void init() override
    {
        _regClasses[gem5::IntRegClass] = &stock::intRegClass;
        IsaObject::init();
    }

    /** gem5 leaves the floating-point state clean after a write of its CSRs,
     * and Linux would then not save it. */
    void setMiscReg(gem5::RegIndex index, gem5::RegVal value) override
    {
        IsaObject::setMiscReg(index, value);
        if (index != stock::MISCREG_FRM && index != stock::MISCREG_FFLAGS)
            return;
        stock::STATUS status = readMiscRegNoEffect(stock::MISCREG_STATUS);
        if (gem5::FullSystem && status.fs != stock::FPUStatus::OFF) {
            status.fs = stock::FPUStatus::DIRTY;
            setMiscRegNoEffect(stock::MISCREG_STATUS, status);
        }
    }

    void startup() override
    {
        IsaObject::startup();
        if (firmware && tc && !tc->getCpuPtr()->switchedOut())
            firmware->setTimer(tc);
    }
};

} // namespace xpc::riscv

#endif // XPC_ARCH_RISCV_XPC_ISA_HH
