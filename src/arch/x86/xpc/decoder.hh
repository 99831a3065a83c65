#ifndef XPC_ARCH_X86_XPC_DECODER_HH
#define XPC_ARCH_X86_XPC_DECODER_HH

#include "arch/generic/xpc/insts/substitutes.hh"
#include "arch/x86/decoder.hh"
#include "arch/x86/xpc/corrections.hh"
#include "arch/x86/xpc/isa.hh"
#include "params/X86Decoder.hh"
#include "sim/full_system.hh"

namespace xpc::x86
{

class Decoder : public gem5::X86ISA::Decoder
{
  public:
    Decoder(const gem5::X86DecoderParams &params, AddOn &add_on)
        : gem5::X86ISA::Decoder(params),
          isa(dynamic_cast<OurIsa &>(*params.isa)), substitutes(add_on),
          corrections(add_on)
    {}

    gem5::StaticInstPtr decode(gem5::PCStateBase &pc) override
    {
        gem5::StaticInstPtr inst = gem5::X86ISA::Decoder::decode(pc);
        const auto length = pc.as<gem5::X86ISA::PCState>().size();
        if (inst && !substitutes.passes(*inst, pc.instAddr(), length))
            substitute(inst, pc.instAddr(), length);
        return inst;
    }

  private:
    static constexpr unsigned Hlt = 0xf4, Sti = 0xfb;

    /** Out of line, so that a stock instruction does not pay for its frame. */
    [[gnu::noinline]] void substitute(gem5::StaticInstPtr &inst, Word pc,
                                      unsigned length)
    {
        gem5::ThreadContext *tc = isa.context();
        // Linux idles with `sti; hlt`. gem5 takes an interrupt between the
        // two, and halts with one pending, so either way it sleeps through its
        // wake-up.
        if (auto barred = substitutes.barred(tc, pc, length, isTwoByte(0x05)))
            inst = barred;
        else if (hangsMinor())
            inst = substitutes.illegal();
        else if (gem5::FullSystem && isOneByte(Sti))
            inst = substitutes.holdingInterrupts(mended(inst, tc, length));
        else if (gem5::FullSystem && isOneByte(Hlt))
            inst = isa.inUserMode() ? substitutes.illegal()
                                    : substitutes.wakeful(inst);
        else if (substitutes.claims(word(length)))
            inst = substitutes.of(inst, tc, pc, length, word(length), {});
        else if (const auto &ours = corrections.of(inst, tc, length))
            inst = substitutes.of(ours, tc, pc, length, 0, {});
        else
            inst = substitutes.of(inst, tc, pc, length, word(length),
                                  risk(*inst));
    }

    gem5::StaticInstPtr mended(const gem5::StaticInstPtr &stock,
                               gem5::ThreadContext *tc, unsigned length)
    {
        const auto &ours = corrections.of(stock, tc, length);
        return ours ? ours : stock;
    }

    /**
     * The microcode of int3, int and into has no last micro-op, and Minor
     * decodes it for ever, even on a mispredicted path. Linkers pad with int3.
     */
    bool hangsMinor() const
    {
        constexpr unsigned Int3 = 0xcc, Into = 0xce;
        return emi.opcode.type == gem5::X86ISA::OneByteOpcode &&
               emi.opcode.op >= Int3 && emi.opcode.op <= Into &&
               pipelineOf(isa.context()->getCpuPtr()) == Pipeline::Minor;
    }

    bool isOneByte(unsigned opcode) const
    {
        return emi.opcode.type == gem5::X86ISA::OneByteOpcode &&
               emi.opcode.op == opcode;
    }

    bool isTwoByte(unsigned opcode) const
    {
        return emi.opcode.type == gem5::X86ISA::TwoByteOpcode &&
               emi.opcode.op == opcode;
    }

    /** The bytes of a 0F instruction of at most four, with no prefix but REX
     * or F3. */
    std::uint32_t word(unsigned length) const
    {
        constexpr std::uint32_t Rep = 0xf3;
        gem5::X86ISA::LegacyPrefixVector others = emi.legacy;
        others.rep = 0;
        if (length > XPC_INSTRUCTION_BYTES ||
            emi.opcode.type != gem5::X86ISA::TwoByteOpcode || others ||
            emi.vex.present || (emi.rex.present && emi.legacy))
            return 0;
        const std::uint32_t opcode = emi.opcode.op << 8 | 0x0f;
        const std::uint32_t with_modrm =
            static_cast<std::uint32_t>(emi.modRM) << 16 | opcode;
        if (emi.rex.present || emi.legacy)
            return with_modrm << 8 |
                   (emi.legacy ? Rep : static_cast<std::uint32_t>(emi.rex));
        return length == XPC_INSTRUCTION_BYTES ? emi.immediate << 16 | opcode
                                               : with_modrm;
    }

    static bool onlyFaults(gem5::StaticInst &first)
    {
        return first.isLastMicroop() && first.getName() == "fault";
    }

    std::optional<CauseId> risk(const gem5::StaticInst &inst) const
    {
        if (isOneByte(Hlt))
            return Cause::Illegal;
        // ud2 and privileged opcodes are macro-ops whose one step is to fault.
        const bool undefined = inst.isMacroop()
                                   ? onlyFaults(*inst.fetchMicroop(0))
                                   : inst.isInvalid();
        return undefined ? std::optional(Cause::Illegal) : std::nullopt;
    }

    OurIsa &isa;
    Substitutes substitutes;
    Corrections corrections;
};

} // namespace xpc::x86

#endif // XPC_ARCH_X86_XPC_DECODER_HH
