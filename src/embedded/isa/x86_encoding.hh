#ifndef XPC_EMBEDDED_ISA_X86_ENCODING_HH
#define XPC_EMBEDDED_ISA_X86_ENCODING_HH

#include <string_view>

#include "embedded/isa/processor.hh"
#include "sim/xpc/isa/x86_instruction.hh"

namespace xpc
{

/** An instruction's fields, where it has ModRM and at most an 8-bit
 * immediate. For any other, only the prefixes and the opcode are right. */
class X86Encoding : public x86::Instruction
{
  public:
    explicit X86Encoding(std::string_view bytes);

    /** Of its operand in memory. */
    VirtAddr address(Processor &processor) const;

    bool locked = false;
    /** The address is from the next instruction's. */
    bool relative = false;

  private:
    /** Unicorn's registers, or 0 for none. */
    int base = 0, index = 0, segmentBase = 0;
    unsigned scale = 0, length;
    std::int64_t displacement = 0;
    bool shortAddress = false;
};

} // namespace xpc

#endif // XPC_EMBEDDED_ISA_X86_ENCODING_HH
