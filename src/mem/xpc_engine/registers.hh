#ifndef XPC_ENGINE_REGISTERS_HH
#define XPC_ENGINE_REGISTERS_HH

#include <array>

#include "mem/xpc_engine/abi.h"
#include "mem/xpc_engine/types.hh"

namespace xpc
{

enum class Reg : std::uint8_t
{
    EntryTable = XPC_REG_ENTRY_TABLE,
    EntryTableSize = XPC_REG_ENTRY_TABLE_SIZE,
    Cap = XPC_REG_CAP,
    Link = XPC_REG_LINK,
    LinkBase = XPC_REG_LINK_BASE,
    LinkLimit = XPC_REG_LINK_LIMIT,
    SegVirtual = XPC_REG_SEG_VIRTUAL,
    SegPhysical = XPC_REG_SEG_PHYSICAL,
    SegLength = XPC_REG_SEG_LENGTH,
    MaskOffset = XPC_REG_MASK_OFFSET,
    MaskLength = XPC_REG_MASK_LENGTH,
    SegList = XPC_REG_SEG_LIST,
    /** The page-table root. The ISA owns it; the engine switches it. */
    Root = XPC_REG_ROOT,
    FaultCause = XPC_REG_FAULT_CAUSE,
    FaultDetail = XPC_REG_FAULT_DETAIL,
    EptpList = XPC_REG_EPTP_LIST,
    /** The current EPT maps the first of these page-table roots to the second.
     */
    EptGuest = XPC_REG_EPT_GUEST,
    EptHost = XPC_REG_EPT_HOST,
    /** The frame that it gives the identity page. */
    EptIdentity = XPC_REG_EPT_IDENTITY,
    /** Names the page attributes in use. With 0, CODOMs is off. */
    Space = XPC_REG_SPACE,
    /** A target that control has reached from the domain From, and may not yet
     * run. */
    Arriving = XPC_REG_ARRIVING,
    From = XPC_REG_FROM,
    ThreadBlock = XPC_REG_THREAD_BLOCK,
    MissHandler = XPC_REG_MISS_HANDLER,
    MissPc = XPC_REG_MISS_PC,
    MissStack = XPC_REG_MISS_STACK,
    /** From here on they are renamed: a write neither holds nor flushes a
     * pipeline. */
    DcsBase = XPC_REG_DCS_BASE,
    DcsTop = XPC_REG_DCS_TOP,
    DcsLimit = XPC_REG_DCS_LIMIT,
    Capabilities = XPC_REG_CAPABILITIES,
};

constexpr Reg FirstRenamed = Reg::DcsBase;

struct EngineRegisters
{
    std::array<Word, XPC_ALL_REGS> values{};

    Word &operator[](Reg reg) { return values[raw(reg)]; }
    Word operator[](Reg reg) const { return values[raw(reg)]; }
};

/** The general registers that instructions use, by role. */
enum class Gpr : std::uint8_t
{
    Operand, ///< the register named in the encoding
    Aux,     ///< a second operand, or a second result
    Caller,
    CallId,
    Stack,
    Leaf, ///< VMFUNC's function
};
constexpr unsigned NumGprs = 6;

/** The number by which the kernel and the bindings know AArch64's SP. */
constexpr unsigned ArmStackPointer = 31;
/** AArch64's zero register, as an operand. */
constexpr unsigned ZeroRegister = 32;

/** The ISA's register for a role, given the one that the encoding names. */
constexpr unsigned
gprNumber(Isa isa, Gpr role, unsigned operand = ZeroRegister)
{
    constexpr std::array<unsigned, NumGprs> arm{0, 17, 16, 15, ArmStackPointer,
                                                0};
    constexpr std::array<unsigned, NumGprs> x86{0, 11, 10, 9, 4, 0};
    if (role == Gpr::Operand)
        return operand;
    return (isa == Isa::Arm ? arm : x86)[raw(role)];
}

} // namespace xpc

#endif // XPC_ENGINE_REGISTERS_HH
