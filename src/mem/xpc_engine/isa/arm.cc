#include "mem/xpc_engine/isa/arm.hh"

namespace xpc::arm
{

namespace
{

std::optional<std::pair<unsigned, unsigned>>
decode(std::uint32_t word)
{
    if ((word & XPC_ARM_FIXED_BITS) != XPC_ARM_BASE)
        return {};
    const unsigned rt = word & 31;
    return std::pair(word >> 5 & 0x7f, rt == 31 ? ZeroRegister : rt);
}

std::string
gprName(unsigned number)
{
    if (number == ZeroRegister)
        return "xzr";
    return number == StackPointer ? "sp" : "x" + std::to_string(number);
}

} // anonymous namespace

const Convention &
convention()
{
    static const Convention table = [] {
        Convention c{"arm", 32, StackPointer};
        c.roles = {ZeroRegister, 17, 16, 15, StackPointer};
        c.syscallNumber = 8;
        c.syscallArguments = c.functionArguments = {0, 1, 2, 3, 4, 5};
        c.result = 0;
        c.secondResult = 1;
        c.syscallBytes = c.alignment = 4;
        c.trapFlag = 0;
        c.pageLevels = 4;
        c.decode = decode;
        c.m5op = [](unsigned function) { return XPC_M5_ARM_WORD(function); };
        c.m5opShift = 16;
        c.gprName = gprName;
        c.nop = [](unsigned) { return std::string("\x1f\x20\x03\xd5"); };
        return c;
    }();
    return table;
}

} // namespace xpc::arm
