#include "mem/xpc_engine/isa/x86.hh"

namespace xpc::x86
{

namespace
{

std::optional<std::pair<unsigned, unsigned>>
decode(std::uint32_t word)
{
    if ((word & XPC_X86_FIXED_BITS) != XPC_X86_BASE)
        return {};
    return std::pair((word >> 1 & 7) << 4 | (word >> 13 & 8) |
                         (word >> 27 & 7),
                     (word & 1) << 3 | (word >> 24 & 7));
}

std::string
gprName(unsigned number)
{
    static constexpr std::array<const char *, 8> legacy{
        "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"};
    return number < 8 ? legacy[number] : "r" + std::to_string(number);
}

} // anonymous namespace

const Convention &
convention()
{
    static const Convention table = [] {
        using namespace gpr;
        Convention c{"x86", 16, Rsp};
        c.roles = {ZeroRegister, 11, 10, 9, Rsp};
        c.syscallNumber = Rax;
        c.syscallArguments = {Rdi, Rsi, Rdx, 10, 8, 9};
        c.functionArguments = {Rdi, Rsi, Rdx, Rcx, 8, 9};
        c.result = Rax;
        c.secondResult = Rdx;
        c.syscallBytes = 2;
        c.alignment = 1;
        c.trapFlag = 0x100;
        c.pageLevels = 4;
        c.decode = decode;
        c.m5op = [](unsigned function) { return XPC_M5_X86_WORD(function); };
        c.m5opShift = 16;
        c.gprName = gprName;
        c.nop = [](unsigned length) {
            return std::string(length - 1, '\x66') + '\x90';
        };
        return c;
    }();
    return table;
}

} // namespace xpc::x86
