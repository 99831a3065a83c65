#ifndef XPC_BINDING_INSTS_STATIC_INST_HH
#define XPC_BINDING_INSTS_STATIC_INST_HH

#include "arch/generic/xpc/add_on.hh"
#include "cpu/exec_context.hh"
#include "cpu/static_inst.hh"

namespace xpc
{

/**
 * The base of our instructions on every ISA. gem5 casts an instruction to an
 * ISA's own class only to deliver that ISA's faults, which these never raise.
 */
class StaticInst : public gem5::StaticInst
{
  public:
    /** Minor picks an instruction's timing by these bits. */
    std::uint64_t getEMI() const override { return emi; }

    void advancePC(gem5::PCStateBase &pc) const override
    {
        addOn.port.advance(pc, !isMicroop() || isLastMicroop());
    }

    using gem5::StaticInst::advancePC;

  protected:
    StaticInst(AddOn &add_on, std::string text, gem5::OpClass op_class,
               std::uint64_t emi)
        : gem5::StaticInst("xpc", op_class), addOn(add_on),
          text(std::move(text)), emi(emi)
    {
        mnemonic = this->text.c_str();
        _size = XPC_INSTRUCTION_BYTES;
        setRegIdxArrays(reinterpret_cast<RegIdArrayPtr>(&StaticInst::sources),
                        reinterpret_cast<RegIdArrayPtr>(&StaticInst::dests));
    }

    /** Both return the operand's index. */
    int addSource(const gem5::RegId &reg)
    {
        panic_if(_numSrcRegs == MaxOperands, "%s has too many sources", text);
        setSrcRegIdx(_numSrcRegs, reg);
        return _numSrcRegs++;
    }

    int addDest(const gem5::RegId &reg)
    {
        panic_if(_numDestRegs == MaxOperands, "%s has too many results", text);
        setDestRegIdx(_numDestRegs, reg);
        if (!reg.is(gem5::InvalidRegClass))
            ++_numTypedDestRegs[reg.classValue()];
        return _numDestRegs++;
    }

    std::string
    generateDisassembly(gem5::Addr,
                        const gem5::loader::SymbolTable *) const override
    {
        return "  " + text;
    }

    Core &coreOf(gem5::ExecContext *xc) const
    {
        return addOn.core(xc->tcBase());
    }

    AddOn &addOn;

  private:
    static constexpr unsigned MaxOperands = 32;

    const std::string text;
    const std::uint64_t emi;
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): gem5 wants plain arrays
    gem5::RegId sources[MaxOperands], dests[MaxOperands];
};

} // namespace xpc

#endif // XPC_BINDING_INSTS_STATIC_INST_HH
