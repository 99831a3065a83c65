#ifndef XPC_ARCH_X86_ISA_HH
#define XPC_ARCH_X86_ISA_HH

#include "arch/generic/xpc/subclasses.hh"
#include "arch/x86/isa.hh"
#include "arch/x86/regs/misc.hh"
#include "sim/core.hh"
#include "sim/full_system.hh"

namespace xpc::x86
{

/**
 * In a full system the TSC counts nanoseconds, where gem5's counts cycles. So
 * a kernel that booted at one clock keeps time at any other.
 */
class OurIsa : public IsaObject<gem5::X86ISA::ISA>
{
  public:
    using IsaObject::IsaObject;

    gem5::RegVal readMiscReg(gem5::RegIndex index) override
    {
        return isTime(index) ? readMiscRegNoEffect(index) + nanoseconds()
                             : IsaObject::readMiscReg(index);
    }

    void setMiscReg(gem5::RegIndex index, gem5::RegVal value) override
    {
        if (isTime(index))
            setMiscRegNoEffect(index, value - nanoseconds());
        else
            IsaObject::setMiscReg(index, value);
    }

  private:
    static bool isTime(gem5::RegIndex index)
    {
        return index == gem5::X86ISA::misc_reg::Tsc && gem5::FullSystem;
    }

    static Word nanoseconds()
    {
        return gem5::curTick() / gem5::sim_clock::as_int::ns;
    }
};

} // namespace xpc::x86

#endif // XPC_ARCH_X86_ISA_HH
