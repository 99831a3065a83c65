#ifndef XPC_ARCH_ARM_DECODER_HH
#define XPC_ARCH_ARM_DECODER_HH

#include "arch/arm/decoder.hh"
#include "arch/arm/isa.hh"
#include "arch/generic/xpc/subclasses.hh"
#include "arch/generic/xpc/substitutes.hh"
#include "params/ArmDecoder.hh"

namespace xpc::arm
{

using OurIsa = IsaObject<gem5::ArmISA::ISA>;

class Decoder : public gem5::ArmISA::Decoder
{
  public:
    Decoder(const gem5::ArmDecoderParams &params, AddOn &add_on)
        : gem5::ArmISA::Decoder(params),
          isa(dynamic_cast<OurIsa &>(*params.isa)), substitutes(add_on)
    {}

    gem5::StaticInstPtr decode(gem5::PCStateBase &pc) override
    {
        // The stock decoder clears `emi`.
        const auto word = static_cast<std::uint32_t>(emi);
        const bool suspect = emi.decoderFault || isSystem(word) ||
                             !substitutes.ignores(Isa::Arm, word);
        gem5::StaticInstPtr inst = gem5::ArmISA::Decoder::decode(pc);
        if (inst && (suspect || isUndefined(*inst)))
            substitute(inst, pc.instAddr());
        return inst;
    }

  private:
    /** Out of line, so that a stock instruction does not pay for its frame. */
    [[gnu::noinline]] void substitute(gem5::StaticInstPtr &inst, Word pc)
    {
        gem5::ThreadContext *tc = isa.context();
        const gem5::ArmISA::ExtMachInst bits = inst->getEMI();
        const auto word = static_cast<std::uint32_t>(bits);
        if (auto barred = substitutes.barred(tc, pc, XPC_INSTRUCTION_BYTES,
                                             inst->isSyscall()))
            inst = barred;
        else if (bits.decoderFault)
            inst = substitutes.of(inst, tc, pc, 0, Cause::Fetch);
        else
            inst = substitutes.of(inst, tc, pc, word, risk(*inst, word));
    }

    /** The exception and system groups. */
    static bool isSystem(std::uint32_t word)
    {
        return word >> 25 == 0xd4 >> 1;
    }

    static bool isUndefined(const gem5::StaticInst &inst)
    {
        return (inst.isInvalid() || inst.opClass() == gem5::No_OpClass) &&
               canWrap(inst);
    }

    static bool canWrap(const gem5::StaticInst &inst)
    {
        return !inst.isMacroop() && !inst.isMemRef() && !inst.isNop() &&
               !inst.isSyscall();
    }

    static std::optional<Cause> risk(const gem5::StaticInst &inst,
                                     std::uint32_t word)
    {
        if (isUndefined(inst) || (isSystem(word) && canWrap(inst)))
            return Cause::Illegal;
        return {};
    }

    OurIsa &isa;
    Substitutes substitutes;
};

} // namespace xpc::arm

#endif // XPC_ARCH_ARM_DECODER_HH
