#ifndef XPC_EMBEDDED_ISA_DECODER_HH
#define XPC_EMBEDDED_ISA_DECODER_HH

#include <unordered_map>

#include "embedded/isa/guest_isa.hh"
#include "embedded/timing/core_description.hh"
#include "mem/xpc_engine/core/instruction_set.hh"
#include "sim/xpc/kernel/stand_in.hh"

namespace xpc
{

/** Turns bytes into Ops, which last as long as the decoder does. */
class Decoder
{
  public:
    Decoder(Isa isa, const Settings &settings,
            const InstructionSet &instructions, const CoreDescription &core);
    ~Decoder();
    Decoder(const Decoder &) = delete;
    Decoder &operator=(const Decoder &) = delete;

    const Op &decode(const std::string &bytes);
    const Op &decode(const StandIn &inst);

  private:
    Op describe(const std::string &bytes);
    /** What is the same on every ISA. */
    Op completed(Op op) const;

    const Isa isa;
    const GuestIsa &guest;
    const Settings &settings;
    const InstructionSet &instructions;
    const CoreDescription &core;
    csh capstone = 0;
    cs_insn *insn = nullptr;
    std::vector<int> slots; // by Capstone's register; -1 for none
    /** By all the bytes that `decode` was given. Processes repeat the same
     * code. */
    std::unordered_map<std::string, Op> ops;
    std::unordered_map<const StandIn *, Op> standIns;
};

} // namespace xpc

#endif // XPC_EMBEDDED_ISA_DECODER_HH
