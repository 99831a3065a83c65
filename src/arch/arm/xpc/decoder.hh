#ifndef XPC_ARCH_ARM_XPC_DECODER_HH
#define XPC_ARCH_ARM_XPC_DECODER_HH

#include "arch/arm/decoder.hh"
#include "arch/arm/xpc/corrections.hh"
#include "arch/arm/xpc/isa.hh"
#include "arch/generic/xpc/insts/substitutes.hh"
#include "params/ArmDecoder.hh"

namespace xpc::arm
{

class Decoder : public gem5::ArmISA::Decoder
{
  public:
    Decoder(const gem5::ArmDecoderParams &params, AddOn &add_on)
        : gem5::ArmISA::Decoder(params),
          isa(dynamic_cast<OurIsa &>(*params.isa)), substitutes(add_on),
          corrections(add_on), addOn(add_on),
          pricesRoots(add_on.host &&
                      add_on.sim.prices.delays(Priced::RootWrite))
    {}

    gem5::StaticInstPtr decode(gem5::PCStateBase &pc) override
    {
        gem5::StaticInstPtr inst = gem5::ArmISA::Decoder::decode(pc);
        if (inst && !substitutes.passes(*inst, pc.instAddr(), Length))
            substitute(inst, pc.instAddr());
        return inst;
    }

  private:
    static constexpr Word Length = XPC_INSTRUCTION_BYTES;
    /** msr of TPIDR_EL0, and of TTBR0_EL1 or TTBR1_EL1. */
    static constexpr std::uint32_t WriteThreadPointer = 0xd51bd040,
                                   WriteRoots = 0xd5182000;
    static constexpr std::uint32_t SystemInstruction = 0xd5080000;

    /** Out of line, so that a stock instruction does not pay for its frame. */
    [[gnu::noinline]] void substitute(gem5::StaticInstPtr &inst, Word pc)
    {
        gem5::ThreadContext *tc = isa.context();
        const gem5::ArmISA::ExtMachInst bits = inst->getEMI();
        const auto word = static_cast<std::uint32_t>(bits);
        if (auto barred =
                substitutes.barred(tc, pc, Length, inst->isSyscall()))
            inst = barred;
        else if (bits.decoderFault)
            inst = substitutes.of(inst, tc, pc, Length, 0, Cause::Fetch);
        else if (word >> 5 == WriteThreadPointer >> 5)
            inst = substitutes.of(substitutes.payingThreadPointer(inst), tc,
                                  pc, Length, 0, {});
        else if (pricesRoots && word >> 6 == WriteRoots >> 6)
            inst = inLinuxKernel(pc) ? substitutes.refetching(inst) : inst;
        else if (cleansWideLine(*inst, word))
            inst = substitutes.of(substitutes.withZeros(inst), tc, pc, Length,
                                  0, {});
        else if (const auto ours =
                     substitutes.claims(word) ? nullptr : corrections.of(inst))
            inst = substitutes.of(ours, tc, pc, Length, 0, {});
        else
            inst =
                substitutes.of(inst, tc, pc, Length, word, risk(*inst, word));
    }

    /** gem5's atomic CPU aborts at `dc` of a line of over 64 bytes. */
    bool cleansWideLine(const gem5::StaticInst &inst, std::uint32_t word) const
    {
        return word >> 19 == SystemInstruction >> 19 && inst.isStore() &&
               !addOn.isTiming() && addOn.system().cacheLineSize() > 64;
    }

    /** Undefined encodings, and the exception and system groups. */
    static std::optional<CauseId> risk(const gem5::StaticInst &inst,
                                       std::uint32_t word)
    {
        const bool suspect = inst.isInvalid() ||
                             inst.opClass() == gem5::No_OpClass ||
                             word >> 25 == 0xd4 >> 1;
        if (!suspect || inst.isMacroop() || inst.isMemRef() || inst.isNop() ||
            inst.isSyscall()) {
            return {};
        }
        return Cause::Illegal;
    }

    OurIsa &isa;
    Substitutes substitutes;
    Corrections corrections;
    const AddOn &addOn;
    const bool pricesRoots;
};

} // namespace xpc::arm

#endif // XPC_ARCH_ARM_XPC_DECODER_HH
