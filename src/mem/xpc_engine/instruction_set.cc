#include "mem/xpc_engine/instruction_set.hh"

#include <stdexcept>

namespace xpc
{

namespace
{

struct Registration
{
    unsigned opcode;
    std::string mnemonic;
    Instruction::Definition definition;
};

std::vector<Registration> &
registrations()
{
    static std::vector<Registration> all;
    return all;
}

} // anonymous namespace

Instruction::Instruction(unsigned opcode, const std::string &mnemonic,
                         const Definition &definition)
{
    registrations().push_back({opcode, mnemonic, definition});
}

InstructionSet::InstructionSet(const Config &config)
{
    Builder undefined("xundefined", config);
    undefined.check("opcode", 0, Cause::Illegal);
    programs.assign(XPC_OP_VMFUNC + 1, undefined.finish());

    std::bitset<XPC_OP_VMFUNC + 1> taken;
    for (const auto &[opcode, mnemonic, definition] : registrations()) {
        if (opcode >= XPC_OPCODES &&
            (opcode != XPC_OP_VMFUNC || mnemonic != "vmfunc"))
            throw std::logic_error(mnemonic + " has an opcode above 0x7f");
        if (taken[opcode]) {
            throw std::logic_error(mnemonic + " has the same opcode as " +
                                   programs[opcode].mnemonic);
        }
        taken.set(opcode);

        Builder builder(mnemonic, config);
        definition(builder);
        const Program &program = programs[opcode] = builder.finish();
        program.allocateTemporaries(Temporaries);
        if (program.commit.redirects)
            continue;
        for (const auto &write : program.commit.writes)
            quietlyWritten[raw(write.first)] = write.first < FirstRenamed;
    }
}

std::string
InstructionSet::disassemble(Isa isa, Encoding encoding) const
{
    const Program &program = programs[encoding.opcode];
    if (!program.hasOperand() || encoding.opcode == XPC_OP_VMFUNC)
        return program.mnemonic;
    return program.mnemonic + " " + gprName(isa, encoding.operand);
}

} // namespace xpc
