#ifndef XPC_ARCH_RISCV_XPC_PORT_HH
#define XPC_ARCH_RISCV_XPC_PORT_HH

#include "arch/generic/xpc/isa_port.hh"
#include "arch/generic/xpc/se/saved_registers.hh"
#include "arch/riscv/pcstate.hh"
#include "arch/riscv/regs/float.hh"
#include "arch/riscv/xpc/isa.hh"

namespace xpc::riscv
{

class Port : public IsaPort
{
  public:
    Isa isa() const override { return Isa::Riscv; }

    gem5::RegId gpr(unsigned number) const override
    {
        return number == ZeroRegister ? gem5::RegId()
                                      : stock::intRegClass[number];
    }
    gem5::RegId temporary(unsigned index) const override
    {
        return WideIntegers[stock::int_reg::NumRegs + index];
    }
    gem5::RegId ticket() const override
    {
        return temporary(InstructionSet::Temporaries);
    }
    gem5::RegId vector(unsigned number) const override
    {
        return stock::floatRegClass[number];
    }
    gem5::RegId flags() const override { return {}; }
    unsigned floatControls() const override { return 0; }

    std::vector<gem5::RegId> otherRegisters() const override
    {
        std::vector<gem5::RegId> all{Control, Status};
        for (const gem5::RegId &reg : stock::floatRegClass)
            all.push_back(reg);
        return all;
    }

    gem5::RegId threadPointerRegister() const override
    {
        return stock::int_reg::Tp;
    }
    bool threadPointerFlushes() const override { return false; }
    Word threadPointer(gem5::ThreadContext *tc) const override
    {
        return tc->getReg(stock::int_reg::Tp);
    }
    void setThreadPointer(gem5::ThreadContext *tc, Word value) const override
    {
        tc->setReg(stock::int_reg::Tp, value);
    }

    UserState userState(const Registers &registers) const override
    {
        const SavedRegisters saved(*this, registers.rest);
        UserState state{0, saved.get(Control), saved.get(Status)};
        for (unsigned n = 0; n < state.vectors.size(); ++n)
            state.vectors[n][0] = saved.get(vector(n));
        return state;
    }

    void setUserState(Registers &registers,
                      const UserState &state) const override
    {
        SavedRegisters saved(*this, registers.rest);
        saved.set(Control, state.control);
        saved.set(Status, state.status);
        for (unsigned n = 0; n < state.vectors.size(); ++n)
            saved.set(vector(n), state.vectors[n][0]);
        registers.rest = saved.bytes;
    }

    void clearMonitor(gem5::ThreadContext *tc) const override
    {
        static_cast<stock::ISA *>(tc->getIsaPtr())
            ->clearLoadReservation(tc->contextId());
    }

    /** Each access looks in the Process's table, and no TLB is involved. */
    void followProcess(gem5::ThreadContext *) const override {}

    std::unique_ptr<SystemPort> systemPort() const override
    {
        return makeSystemPort();
    }

    void advance(gem5::PCStateBase &pc, bool last) const override
    {
        auto &state = pc.as<stock::PCState>();
        last ? state.uEnd() : state.uAdvance();
    }

  private:
    static constexpr gem5::RegId
        Control = stock::miscRegClass[stock::MISCREG_FRM],
        Status = stock::miscRegClass[stock::MISCREG_FFLAGS];
};

} // namespace xpc::riscv

#endif // XPC_ARCH_RISCV_XPC_PORT_HH
