#ifndef XPC_EMBEDDED_ISA_X86_INTEGERS_HH
#define XPC_EMBEDDED_ISA_X86_INTEGERS_HH

#include "embedded/isa/x86_encoding.hh"
#include "embedded/timing/op.hh"

namespace xpc
{

/** Sets `op.emulate` for the integer instructions that Unicorn gets wrong. */
void emulateX86Integer(const X86Encoding &encoding, Op &op);

void setStatusFlags(Processor &processor, Word flags);

} // namespace xpc

#endif // XPC_EMBEDDED_ISA_X86_INTEGERS_HH
