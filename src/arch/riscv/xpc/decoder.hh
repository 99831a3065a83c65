#ifndef XPC_ARCH_RISCV_XPC_DECODER_HH
#define XPC_ARCH_RISCV_XPC_DECODER_HH

#include "arch/generic/xpc/insts/substitutes.hh"
#include "arch/riscv/decoder.hh"
#include "arch/riscv/xpc/corrections.hh"
#include "arch/riscv/xpc/isa.hh"
#include "params/RiscvDecoder.hh"

namespace xpc::riscv
{

class Decoder : public stock::Decoder
{
  public:
    Decoder(const gem5::RiscvDecoderParams &params, AddOn &add_on)
        : stock::Decoder(params), addOn(add_on),
          isa(dynamic_cast<OurIsa &>(*params.isa)), substitutes(add_on)
    {}

    gem5::StaticInstPtr decode(gem5::PCStateBase &pc) override
    {
        gem5::StaticInstPtr inst = stock::Decoder::decode(pc);
        const Word length = compressed(emi) ? 2 : 4;
        if (inst && !substitutes.passes(*inst, pc.instAddr(), length))
            substitute(inst, pc.instAddr(), length);
        return inst;
    }

  private:
    using Kind = Parsed::Kind;

    /** Out of line, so that a stock instruction does not pay for its frame. */
    [[gnu::noinline]] void substitute(gem5::StaticInstPtr &inst, Word pc,
                                      Word length)
    {
        gem5::ThreadContext *tc = isa.context();
        const std::uint32_t word = emi.instBits;
        const Parsed parsed = Parsed::of(word);
        // These fault while frm holds no rounding mode.
        const bool rounds =
            parsed.kind >= Kind::Float && parsed.kind <= Kind::FloatDivide;
        if (auto barred =
                substitutes.barred(tc, pc, length, inst->isSyscall()))
            inst = barred;
        else if (const auto &ours = corrected(inst, word, parsed))
            inst = substitutes.of(ours, tc, pc, length, 0, {});
        else
            inst = substitutes.of(inst, tc, pc, length, word,
                                  rounds ? std::optional(Cause::Illegal)
                                         : std::nullopt);
    }

    const gem5::StaticInstPtr &corrected(const gem5::StaticInstPtr &inst,
                                         std::uint32_t word,
                                         const Parsed &parsed)
    {
        const auto [place, fresh] = corrections.try_emplace(inst.get());
        gem5::StaticInstPtr &ours = place->second;
        if (!fresh || substitutes.claims(word) || decodeM5op(Isa::Riscv, word))
            return ours;
        if (parsed.kind == Kind::Illegal && !addOn.host)
            return ours = substitutes.illegal();
        ours = correctionOf(addOn, inst, parsed);
        // gem5 flushes the pipeline even to read a CSR.
        if (!ours && onlyReadsCsr(word))
            ours = substitutes.unserialised(inst);
        return ours;
    }

    AddOn &addOn;
    OurIsa &isa;
    Substitutes substitutes;
    /** gem5 keeps every instruction that it decodes, so the keys last. */
    std::unordered_map<const gem5::StaticInst *, gem5::StaticInstPtr>
        corrections;
};

} // namespace xpc::riscv

#endif // XPC_ARCH_RISCV_XPC_DECODER_HH
