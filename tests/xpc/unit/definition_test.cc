// Encodings, and the rules for writing an instruction.

#include <gtest/gtest.h>

#include "mem/xpc_engine/instruction_set.hh"

namespace xpc
{
namespace
{

TEST(Encodings, EveryOpcodeAndRegisterDecodes)
{
    for (unsigned op = 0; op < XPC_OPCODES; ++op) {
        for (unsigned reg = 0; reg < 16; ++reg) {
            for (const auto &decoded :
                 {decode(Isa::Arm, XPC_ARM_WORD(op, reg)),
                  decode(Isa::X86, XPC_X86_WORD(op, reg))}) {
                const Encoding got = decoded.value_or(Encoding{~0U, ~0U});
                EXPECT_EQ(got.opcode, op);
                EXPECT_EQ(got.operand, reg);
            }
        }
    }
}

// Programs have these bytes compiled in, so they can never change.
TEST(Encodings, AreThoseOfTheReference)
{
    const InstructionSet set(Config{8, 2});
    const auto text = [&](Isa isa, std::uint32_t word) {
        const auto encoding = decode(isa, word);
        return encoding ? set.disassemble(isa, *encoding) : "";
    };
    EXPECT_EQ(text(Isa::Arm, 0xd50bb003), "xcall x3");
    EXPECT_EQ(text(Isa::Arm, 0xd50bb03f), "xret");
    EXPECT_EQ(text(Isa::X86, 0xc1a60f40), "xcall rcx");
    EXPECT_EQ(text(Isa::X86, 0xd1a60f41), "swapseg r9");
    EXPECT_EQ(text(Isa::Arm, 0xd50b7420), ""); // dc zva
}

TEST(Builder, RefusesACheckAfterAStore)
{
    const Config config;
    Builder p("late", config);
    p.storePair("store", 0, {1, 2});
    EXPECT_THROW(p.check("check", 1, Cause::Illegal), std::logic_error);
}

TEST(Builder, ReusesTemporariesAndSaysWhenTheyRunOut)
{
    const Config config;
    Builder chain("chain", config), wide("wide", config);
    Expr pointer, sum;
    for (int i = 0; i < 4; ++i) {
        pointer = chain.load("next", pointer);
        sum = sum + wide.load("term", 0);
    }
    chain.write(Gpr::Operand, pointer);
    wide.write(Gpr::Operand, sum);
    EXPECT_NO_THROW(chain.finish().allocateTemporaries(2));
    EXPECT_THROW(wide.finish().allocateTemporaries(3), std::logic_error);
}

} // anonymous namespace
} // namespace xpc
