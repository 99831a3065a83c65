#ifndef XPC_ARCH_X86_DECODER_HH
#define XPC_ARCH_X86_DECODER_HH

#include "arch/generic/xpc/substitutes.hh"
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
        if (inst && !substitutes.passes(*inst, length))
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
            inst = substitutes.holdingInterrupts(inst);
        else if (gem5::FullSystem && isOneByte(Hlt))
            inst = substitutes.wakeful(inst);
        else if (const auto &ours = corrections.of(inst, tc, length))
            inst = substitutes.of(ours, tc, pc, length, 0, {});
        else
            inst = substitutes.of(inst, tc, pc, length, word(length),
                                  risk(*inst));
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

    /** The bytes of VMFUNC, or of a four-byte 0F instruction in the two forms
     * we claim. */
    std::uint32_t word(unsigned length) const
    {
        if (length == XPC_VMFUNC_BYTES && isTwoByte(0x01) &&
            emi.modRM == XPC_VMFUNC_WORD >> 16)
            return XPC_VMFUNC_WORD;
        if (length != XPC_INSTRUCTION_BYTES ||
            emi.opcode.type != gem5::X86ISA::TwoByteOpcode || emi.legacy ||
            emi.vex.present) {
            return 0;
        }
        const std::uint32_t opcode = emi.opcode.op << 8 | 0x0f;
        if (emi.rex.present)
            return static_cast<std::uint32_t>(emi.modRM) << 24 | opcode << 8 |
                   emi.rex;
        return emi.immediate << 16 | opcode;
    }

    static bool onlyFaults(gem5::StaticInst &first)
    {
        return first.isLastMicroop() && first.getName() == "fault";
    }

    std::optional<Cause> risk(const gem5::StaticInst &inst) const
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

#endif // XPC_ARCH_X86_DECODER_HH
