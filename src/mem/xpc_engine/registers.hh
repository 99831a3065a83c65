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
    Root = XPC_REGS,
};

struct EngineRegisters
{
    std::array<Word, XPC_REGS + 1> values{};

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
};

constexpr unsigned NumGprs = 5;

/** The number by which the kernel and the bindings know AArch64's SP. */
constexpr unsigned ArmStackPointer = 31;
/** AArch64's zero register, as an operand. */
constexpr unsigned ZeroRegister = 32;

/** The ISA's register for a role, given the one that the encoding names. */
constexpr unsigned
gprNumber(Isa isa, Gpr role, unsigned operand = ZeroRegister)
{
    constexpr std::array<unsigned, NumGprs> arm{0, 17, 16, 15,
                                                ArmStackPointer};
    constexpr std::array<unsigned, NumGprs> x86{0, 11, 10, 9, 4};
    if (role == Gpr::Operand)
        return operand;
    return (isa == Isa::Arm ? arm : x86)[raw(role)];
}

} // namespace xpc

#endif // XPC_ENGINE_REGISTERS_HH
