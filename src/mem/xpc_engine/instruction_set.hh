#ifndef XPC_ENGINE_INSTRUCTION_SET_HH
#define XPC_ENGINE_INSTRUCTION_SET_HH

#include "mem/xpc_engine/builder.hh"
#include "mem/xpc_engine/encoding.hh"

namespace xpc
{

/** A static object of this type adds an instruction to every engine. */
struct Instruction
{
    using Definition = std::function<void(Builder &)>;

    Instruction(unsigned opcode, const std::string &mnemonic,
                const Definition &definition);
};

/** The programs of all instructions, for one configuration. */
class InstructionSet
{
  public:
    /** No ISA has fewer, so a program that fits here runs everywhere. */
    static constexpr unsigned Temporaries = 6;

    /** Throws std::logic_error, by name, for a faulty definition. */
    explicit InstructionSet(const Config &config);

    /** An opcode with no instruction has a program that faults. */
    const Program &operator[](unsigned opcode) const
    {
        return programs[opcode];
    }

    /** Whether something read can change with no redirect after it. */
    bool changesInFlight(const Uses &uses) const
    {
        return (uses.regs & quietlyWritten).any();
    }

    std::string disassemble(Isa isa, Encoding encoding) const;

  private:
    std::vector<Program> programs;
    decltype(Uses::regs) quietlyWritten;
};

} // namespace xpc

#endif // XPC_ENGINE_INSTRUCTION_SET_HH
