#include "sim/xpc/isa/riscv_instruction.hh"

#include "mem/xpc_engine/isa/riscv.hh"
#include "sim/xpc/isa/soft_float.hh"

namespace xpc::riscv
{

namespace
{

using Kind = Parsed::Kind;
constexpr unsigned F = Parsed::Float;

/** `members` has a bit for each number below 32. */
constexpr bool
among(unsigned number, std::uint32_t members)
{
    return number < 32 && (members >> number & 1) != 0;
}

Parsed
given(bool valid, const Parsed &parsed)
{
    return valid ? parsed : Parsed{};
}

/** The compressed loads and stores share funct3, by a register or by sp. */
Parsed
compressedAccess(unsigned funct3, unsigned base, unsigned loaded,
                 unsigned stored)
{
    const unsigned file = funct3 % 4 == 1 ? F : 0;
    const unsigned size = funct3 % 4 == 2 ? 4 : 8;
    if (funct3 > 4)
        return {Kind::Store, 0, base, file + stored, 0, size};
    return given(file + loaded, {Kind::Load, file + loaded, base, 0, 0, size});
}

Parsed
compressed(unsigned half)
{
    const unsigned funct3 = half >> 13, rd = half >> 7 & 31,
                   rs2 = half >> 2 & 31;
    const unsigned high = 8 + rd % 8, low = 8 + rs2 % 8;
    const bool bit12 = half >> 12 & 1;
    switch (half % 4 * 8 + funct3) {
    case 0: return given(half & 0x1fe0, {Kind::Alu, low, gpr::Sp});
    case 4: return {};
    case 8:
    case 16: return {Kind::Alu, rd, rd};
    case 9: return given(rd, {Kind::Alu, rd, rd});
    case 10: return {Kind::Alu, rd};
    case 11:
        return given(bit12 || rs2, {Kind::Alu, rd, rd == gpr::Sp ? rd : 0});
    case 12:
        return given((half & 0x1c40) != 0x1c40,
                     {Kind::Alu, high, high, rd >> 3 == 3 ? low : 0});
    case 13: return {Kind::Jump};
    case 14:
    case 15: return {Kind::Branch, 0, high};
    case 20:
        if (rs2)
            return {Kind::Alu, rd, bit12 ? rd : 0, rs2};
        return given(rd, {Kind::JumpRegister, bit12 ? gpr::Ra : 0, rd});
    default:
        return half % 4 ? compressedAccess(funct3, gpr::Sp, rd, rs2)
                        : compressedAccess(funct3, high, low, low);
    }
}

struct Fields
{
    explicit Fields(std::uint32_t word)
        : word(word), rd(word >> 7 & 31), funct3(word >> 12 & 7),
          rs1(word >> 15 & 31), rs2(word >> 20 & 31), funct7(word >> 25)
    {}

    /** Single or double precision, in a rounding mode that exists. */
    bool rounds() const { return funct7 % 4 < 2 && !among(funct3, 0x60); }

    unsigned word, rd, funct3, rs1, rs2, funct7;
};

Parsed
withImmediate(const Fields &f, bool narrow)
{
    const unsigned above_shift = narrow ? f.funct7 : f.funct7 & ~1U;
    const bool valid =
        f.funct3 % 4 == 1
            ? above_shift == 0 || (above_shift == 0x20 && f.funct3 == 5)
            : !narrow || f.funct3 == 0;
    return given(valid, {Kind::Alu, f.rd, f.rs1});
}

Parsed
withRegisters(const Fields &f, bool narrow)
{
    if (f.funct7 == 1)
        return given(!narrow || among(f.funct3, 0xf1),
                     {f.funct3 < 4 ? Kind::Multiply : Kind::Divide, f.rd,
                      f.rs1, f.rs2});
    const bool valid = f.funct7 == 0
                           ? !narrow || among(f.funct3, 0x23)
                           : f.funct7 == 0x20 && among(f.funct3, 0x21);
    return given(valid, {Kind::Alu, f.rd, f.rs1, f.rs2});
}

Parsed
atomic(const Fields &f)
{
    const unsigned which = f.funct7 >> 2;
    const Kind kind = which == 2   ? Kind::LoadReserved
                      : which == 3 ? Kind::StoreConditional
                                   : Kind::Atomic;
    return given(among(f.funct3, 0x0c) && among(which, 0x1111111f) &&
                     (kind != Kind::LoadReserved || f.rs2 == 0),
                 {kind, f.rd, f.rs1, f.rs2, 0, 1U << f.funct3,
                  (f.funct7 & 2) != 0, (f.funct7 & 1) != 0});
}

Parsed
floating(const Fields &f)
{
    const unsigned rd = F + f.rd, rs1 = F + f.rs1, rs2 = F + f.rs2;
    if (!f.rounds())
        return {};
    switch (f.funct7 >> 2) {
    case 0:
    case 1:
    case 2: return {Kind::Float, rd, rs1, rs2};
    case 3: return {Kind::FloatDivide, rd, rs1, rs2};
    case 4: return given(f.funct3 < 3, {Kind::Float, rd, rs1, rs2});
    case 5: return given(f.funct3 < 2, {Kind::Float, rd, rs1, rs2});
    case 8: return given(f.rs2 + f.funct7 % 4 == 1, {Kind::Float, rd, rs1});
    case 11: return given(!f.rs2, {Kind::FloatDivide, rd, rs1});
    case 20: return given(f.funct3 < 3, {Kind::Float, f.rd, rs1, rs2});
    case 24: return given(f.rs2 < 4, {Kind::Float, f.rd, rs1});
    case 26: return given(f.rs2 < 4, {Kind::Float, rd, f.rs1});
    case 28: return given(!f.rs2 && f.funct3 < 2, {Kind::Float, f.rd, rs1});
    case 30: return given(!f.rs2 && !f.funct3, {Kind::Float, rd, f.rs1});
    default: return {};
    }
}

Parsed
system(const Fields &f)
{
    if (f.funct3 % 4 == 0)
        return given(f.word == 0x73, {Kind::Syscall});
    const bool reads = onlyReadsCsr(f.word);
    switch (f.word >> 20) {
    case 1:
    case 2:
    case 3:
        return {reads ? Kind::ReadModes : Kind::WriteModes, f.rd,
                f.funct3 < 4 ? f.rs1 : 0};
    case 0xc00: return given(reads, {Kind::ReadCycle, f.rd});
    case 0xc01: return given(reads, {Kind::ReadTime, f.rd});
    case 0xc02: return given(reads, {Kind::ReadRetired, f.rd});
    default: return {};
    }
}

Parsed
whole(const Fields &f)
{
    const unsigned size = 1U << f.funct3 % 4;
    const bool of_float = among(f.funct3, 0x0c);
    switch (f.word >> 2 & 31) {
    case 0: return given(f.funct3 != 7, {Kind::Load, f.rd, f.rs1, 0, 0, size});
    case 1: return given(of_float, {Kind::Load, F + f.rd, f.rs1, 0, 0, size});
    case 3:
        return given(f.funct3 < 2, {f.funct3 ? Kind::FenceCode : Kind::Fence});
    case 4: return withImmediate(f, false);
    case 5:
    case 13: return {Kind::Alu, f.rd};
    case 6: return withImmediate(f, true);
    case 8:
        return given(f.funct3 < 4, {Kind::Store, 0, f.rs1, f.rs2, 0, size});
    case 9:
        return given(of_float, {Kind::Store, 0, f.rs1, F + f.rs2, 0, size});
    case 11: return atomic(f);
    case 12: return withRegisters(f, false);
    case 14: return withRegisters(f, true);
    case 16:
    case 17:
    case 18:
    case 19:
        return given(f.rounds(), {Kind::FloatMultiplyAdd, F + f.rd, F + f.rs1,
                                  F + f.rs2, F + (f.funct7 >> 2)});
    case 20: return floating(f);
    case 24:
        return given(!among(f.funct3, 0x0c), {Kind::Branch, 0, f.rs1, f.rs2});
    case 25: return given(!f.funct3, {Kind::JumpRegister, f.rd, f.rs1});
    case 27: return {Kind::Jump, f.rd};
    case 28: return system(f);
    default: return {};
    }
}

} // anonymous namespace

Parsed
Parsed::of(std::uint32_t bytes)
{
    if (bytes % 4 == 3)
        return whole(Fields(bytes));
    Parsed found = compressed(bytes & 0xffff);
    found.length = 2;
    return found;
}

Word
timeAt(Cycle now, Word clock_hertz)
{
    return static_cast<Word>(soft::Wide{now} * XPC_RISCV_TIMER_HZ /
                             clock_hertz);
}

} // namespace xpc::riscv
