#ifndef XPC_ENGINE_ENCODING_HH
#define XPC_ENGINE_ENCODING_HH

#include <optional>
#include <string>

#include "mem/xpc_engine/types.hh"

namespace xpc
{

struct Encoding
{
    unsigned opcode;
    /** A register number, or ZeroRegister. */
    unsigned operand;
};

/** Decode four little-endian bytes, if they lie in the engine's space. */
std::optional<Encoding> decode(Isa isa, std::uint32_t word);

/** The m5op function that four little-endian bytes call, if any. */
std::optional<unsigned> decodeM5op(Isa isa, std::uint32_t word);

std::string gprName(Isa isa, unsigned number);

} // namespace xpc

#endif // XPC_ENGINE_ENCODING_HH
