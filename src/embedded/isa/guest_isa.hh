#ifndef XPC_EMBEDDED_ISA_GUEST_ISA_HH
#define XPC_EMBEDDED_ISA_GUEST_ISA_HH

#include <capstone/capstone.h>
#include <unicorn/unicorn.h>

#include <string>
#include <vector>

#include "embedded/timing/op.hh"
#include "mem/xpc_engine/faults.hh"

namespace xpc
{

/** What the embedded engine needs to know about an ISA and its libraries. */
struct GuestIsa
{
    uc_arch unicornArch;
    uc_mode unicornMode;
    cs_arch capstoneArch;
    cs_mode capstoneMode;
    unsigned maxInstructionBytes;

    /** Unicorn's registers, the general ones as gprNumber() counts them. */
    std::vector<int> gprs;
    int pc;
    int threadPointer;
    int flags;

    void (*configure)(uc_engine *uc);
    /** The scoreboard's slot for one of Capstone's register names. */
    std::optional<unsigned> (*slotOf)(const std::string &name);
    /** Finish an Op whose `reads` and `writes` hold all its registers. */
    void (*classify)(const cs_insn &insn, const std::vector<int> &slots,
                     Op &op);
    Cause (*causeOfException)(std::uint32_t number);
};

const GuestIsa &armIsa();
const GuestIsa &x86Isa();

inline const GuestIsa &
guestIsa(Isa isa)
{
    return isa == Isa::Arm ? armIsa() : x86Isa();
}

/** Whether a mnemonic begins with any of several prefixes. */
inline bool
startsWith(const char *mnemonic, std::initializer_list<std::string_view> any)
{
    return std::any_of(any.begin(), any.end(), [&](std::string_view prefix) {
        return std::string_view(mnemonic).substr(0, prefix.size()) == prefix;
    });
}

inline bool
usesVectors(const Op &op)
{
    const auto vector = [](unsigned s) {
        return s >= slot::Vector && s < slot::Flags;
    };
    return std::any_of(op.reads.begin(), op.reads.end(), vector) ||
           std::any_of(op.writes.begin(), op.writes.end(), vector);
}

} // namespace xpc

#endif // XPC_EMBEDDED_ISA_GUEST_ISA_HH
