#include "mem/xpc_engine/encoding.hh"

namespace xpc
{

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
