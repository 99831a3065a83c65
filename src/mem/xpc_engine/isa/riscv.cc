#include "mem/xpc_engine/isa/riscv.hh"

namespace xpc::riscv
{

namespace
{

std::optional<std::pair<unsigned, unsigned>>
decode(std::uint32_t word)
{
    const unsigned form = word & 0x707f, csr = word >> 20 & 15;
    const unsigned opcode = form == XPC_RISCV_CSRR   ? 0x10 + csr
                            : form == XPC_RISCV_CSRW ? 0x20 + csr
                                                     : word >> 25;
    const unsigned reg = word >> (form == XPC_RISCV_CSRW ? 15 : 7) & 31;
    if (word != XPC_RISCV_WORD(Word{opcode}, Word{reg}))
        return {};
    return std::pair(opcode, reg ? reg : ZeroRegister);
}

std::string
gprName(unsigned number)
{
    static constexpr std::array<const char *, 32> names{
        "zero", "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0",
        "a1",   "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
        "s6",   "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};
    return names[number % ZeroRegister];
}

} // anonymous namespace

const Convention &
convention()
{
    static const Convention table = [] {
        using namespace gpr;
        Convention c{"riscv", 32, Sp};
        c.roles = {ZeroRegister, T6, T5, T4, Sp};
        c.syscallNumber = A7;
        c.syscallArguments = c.functionArguments = {10, 11, 12, 13, 14, 15};
        c.result = A0;
        c.secondResult = A1;
        c.syscallBytes = 4;
        c.alignment = 2;
        c.trapFlag = 0;
        c.pageLevels = 3;
        c.plainThreadPointer = true;
        c.decode = decode;
        c.m5op = [](unsigned function) {
            return static_cast<std::uint32_t>(XPC_M5_RISCV_WORD(function));
        };
        c.m5opShift = 25;
        c.gprName = gprName;
        c.nop = [](unsigned length) {
            return length == 4 ? std::string("\x13\0\0\0", 4)
                               : std::string("\x01\0", 2);
        };
        return c;
    }();
    return table;
}

} // namespace xpc::riscv
