#ifndef XPC_EMBEDDED_ISA_GUEST_ISA_HH
#define XPC_EMBEDDED_ISA_GUEST_ISA_HH

#include <capstone/capstone.h>
#include <unicorn/unicorn.h>

#include <string>
#include <vector>

#include "embedded/timing/core_habits.hh"
#include "embedded/timing/op.hh"
#include "mem/xpc_engine/core/faults.hh"
#include "mem/xpc_engine/core/settings.hh"
#include "mem/xpc_engine/isa/convention.hh"

namespace xpc
{

/** What Capstone says of an instruction, with registers as slots. */
struct Disassembly
{
    const cs_insn &insn;
    /** By Capstone's register id; negative for one that is not tracked. */
    const std::vector<int> &slots;
    Sources reads;
    Results writes;

    bool is(std::initializer_list<std::string_view> prefixes) const
    {
        return std::any_of(prefixes.begin(), prefixes.end(),
                           [&](std::string_view prefix) {
                               return std::string_view(insn.mnemonic)
                                          .substr(0, prefix.size()) == prefix;
                           });
    }
    template <typename List>
    void addTo(List &list, unsigned reg) const
    {
        if (slots[reg] >= 0)
            list.add(slots[reg]);
    }
    bool usesVectors() const
    {
        const auto vector = [](unsigned s) {
            return s >= slot::Vector && s < slot::Flags;
        };
        return std::any_of(reads.begin(), reads.end(), vector) ||
               std::any_of(writes.begin(), writes.end(), vector);
    }
};

/** What the embedded simulator needs to know about an ISA and its libraries.
 */
struct GuestIsa
{
    uc_arch unicornArch;
    uc_mode unicornMode;
    cs_arch capstoneArch;
    cs_mode capstoneMode;
    unsigned maxInstructionBytes;

    /** Unicorn's registers, the general ones as Convention counts them. */
    std::vector<int> gprs;
    int pc;
    int threadPointer;
    /** Those of UserState; 0 for none. */
    int flags, control, status, firstVector, vectors;
    unsigned capstoneRegisters;

    void (*configure)(uc_engine *uc);
    /** The scoreboard's slot for one of Capstone's register names. */
    std::optional<unsigned> (*slotOf)(const std::string &name);
    /** Fill in an Op's kind and micro-ops. If it is null, Capstone has no
     * part, and `emulate` does that too. */
    void (*classify)(const Disassembly &from, Op &op);
    /** Afterwards, take over or refuse what Unicorn would get wrong. */
    void (*emulate)(std::string_view bytes, const Settings &settings, Op &op);
    CauseId (*causeOfException)(std::uint32_t number);
    CoreHabits habits;
};

void classifyArm(const Disassembly &from, Op &op);
void classifyX86(const Disassembly &from, Op &op);
void emulateArm(std::string_view bytes, const Settings &settings, Op &op);
void emulateX86(std::string_view bytes, const Settings &settings, Op &op);

XPC_PER_ISA(GuestIsa, guestIsa)

} // namespace xpc

#endif // XPC_EMBEDDED_ISA_GUEST_ISA_HH
