#include "mem/xpc_engine/encoding.hh"

#include "mem/xpc_engine/registers.hh"

namespace xpc
{

std::optional<Encoding>
decode(Isa isa, std::uint32_t word)
{
    if (isa == Isa::Arm) {
        if ((word & XPC_ARM_FIXED_BITS) != XPC_ARM_BASE)
            return {};
        const unsigned rt = word & 31;
        return Encoding{word >> 5 & 0x7f, rt == 31 ? ZeroRegister : rt};
    }
    constexpr unsigned Rcx = 1;
    if ((word & 0xffffff) == XPC_VMFUNC_WORD)
        return Encoding{XPC_OP_VMFUNC, Rcx};
    if ((word & XPC_X86_FIXED_BITS) != XPC_X86_BASE)
        return {};
    return Encoding{(word >> 1 & 7) << 4 | (word >> 13 & 8) | (word >> 27 & 7),
                    (word & 1) << 3 | (word >> 24 & 7)};
}

std::optional<unsigned>
decodeM5op(Isa isa, std::uint32_t word)
{
    const unsigned function = word >> 16 & 0xff;
    const std::uint32_t expected = isa == Isa::Arm ? XPC_M5_ARM_WORD(function)
                                                   : XPC_M5_X86_WORD(function);
    return word == expected ? std::optional(function) : std::nullopt;
}

std::string
gprName(Isa isa, unsigned number)
{
    static constexpr std::array<const char *, 8> legacy{
        "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"};
    if (isa == Isa::X86)
        return number < 8 ? legacy[number] : "r" + std::to_string(number);
    if (number == ZeroRegister)
        return "xzr";
    return number == ArmStackPointer ? "sp" : "x" + std::to_string(number);
}

} // namespace xpc
