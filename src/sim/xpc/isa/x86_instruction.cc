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

std::optional<Access>
Instruction::alignedAccess() const
{
    const auto among = [&](unsigned first, unsigned last) {
        return opcode >= first && opcode <= last;
    };
    const auto when = [&](bool aligned, Access access = Access::Load) {
        return aligned && hasMemory() ? std::optional(access) : std::nullopt;
    };
    // With 0xf2 or 0xf3 these are mostly scalars, and with no prefix MMX.
    const bool packed = prefix < 0xf2, xmm = prefix == 0x66;
    switch (opcode) {
    case 0x0f12:                              // movsldup
    case 0x0f16: return when(prefix == 0xf3); // movshdup
    case 0x0f29:
    case 0x0f2b: return when(packed, Access::Store);
    case 0x0f2c:
    case 0x0f2d:
    case 0x0f5a: return when(xmm); // conversions of two doubles
    case 0x0f5b: return when(true);
    case 0x0f70: return when(prefix != 0);
    case 0x0f7c:
    case 0x0f7d:
    case 0x0fd0:
    case 0x0fe6: return when(xmm || prefix == 0xf2);
    case 0x0f7f:
    case 0x0fe7: return when(xmm, Access::Store);
    case 0x0f6e:            // movd
    case 0x0fd6: return {}; // movq
    case 0x0fae:            // fxsave and fxrstor
        return when(!prefix && digit() < 2,
                    digit() ? Access::Load : Access::Store);
    case 0x0fc7: // cmpxchg16b
        return when(digit() == 1 && (rex & 8), Access::Store);
    default: break;
    }
    if (among(0x0f14, 0x0f15) || opcode == 0x0f28 || among(0x0f51, 0x0f5f) ||
        opcode == 0x0fc2 || opcode == 0x0fc6)
        return when(packed);
    return when(xmm &&
                (among(0x0f60, 0x0f76) || among(0x0fd1, 0x0ffe) ||
                 among(0x0f3800, 0x0f381e) || among(0x0f3828, 0x0f382b) ||
                 among(0x0f3837, 0x0f3841) || among(0x0f3a08, 0x0f3a09) ||
                 among(0x0f3a0c, 0x0f3a0f) || among(0x0f3a40, 0x0f3a42)));
}

} // namespace xpc::x86
