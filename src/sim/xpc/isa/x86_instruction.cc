#include "sim/xpc/isa/x86_instruction.hh"

namespace xpc::x86
{

Word
flagsOf(soft::Order order)
{
    switch (order) {
    case soft::Order::Less: return CarryFlag;
    case soft::Order::Equal: return ZeroFlag;
    case soft::Order::Greater: return 0;
    default: return ZeroFlag | ParityFlag | CarryFlag;
    }
}

const char *
Instruction::refusal() const
{
    const auto among = [&](unsigned first, unsigned last) {
        return opcode >= first && opcode <= last;
    };
    if (vex)
        return "avx";
    if (among(0x0f38db, 0x0f38df) || opcode == 0x0f3adf)
        return "aes";
    if (among(0x0f38c8, 0x0f38cd) || opcode == 0x0f3acc)
        return "sha";
    if (opcode == 0x0f38cf || among(0x0f3ace, 0x0f3acf))
        return "gfni";
    if (among(0x0f0e, 0x0f0f))
        return "3dnow";
    if (among(0x0f38f0, 0x0f38f1) && prefix != 0xf2)
        return "movbe";
    switch (opcode) {
    case 0x8f: return digit() != 0 ? "xop" : nullptr;
    case 0xc6:
    case 0xc7: return modRm == 0xf8 ? "tsx" : nullptr;
    case 0xdf:
        if (hasMemory() && (digit() == 4 || digit() == 6))
            return digit() == 4 ? "fbld" : "fbstp";
        return nullptr;
    case 0x0f02: return "lar";
    case 0x0f03: return "lsl";
    case 0x0f01:
        if (modRm == 0xee || modRm == 0xef)
            return modRm == 0xee ? "rdpkru" : "wrpkru";
        if (modRm == 0xd5 || modRm == 0xd6)
            return "tsx";
        return modRm == 0xd0 ? "xgetbv" : nullptr;
    case 0x0f2b: return prefix >= 0xf2 ? "sse4a" : nullptr;
    case 0x0f78:
    case 0x0f79: return prefix ? "sse4a" : nullptr;
    case 0x0fae:
        if (!hasMemory())
            return prefix == 0xf3 && digit() < 4 ? "fsgsbase" : nullptr;
        return !prefix && digit() >= 4 && digit() <= 6 ? "xsave" : nullptr;
    case 0x0fc7:
        if (hasMemory())
            return digit() >= 3 && digit() <= 5 ? "xsave" : nullptr;
        if (digit() == 7)
            return prefix == 0xf3 ? "rdpid" : "rdseed";
        return digit() == 6 ? "rdrand" : nullptr;
    case 0x0f38f6: return prefix ? "adx" : nullptr;
    case 0x0f3a44: return "pclmulqdq";
    default: return nullptr;
    }
}

} // namespace xpc::x86
