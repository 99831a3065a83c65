#ifndef XPC_ENGINE_ISA_CONVENTION_HH
#define XPC_ENGINE_ISA_CONVENTION_HH

#include <optional>
#include <string>

#include "mem/xpc_engine/isa/isa.hh"

namespace xpc
{

using Arguments = std::array<Word, 6>;

/** The general registers that instructions use, by role. */
enum class Gpr : std::uint8_t
{
    Operand, ///< the register named in the encoding
    Aux,     ///< a second operand, or a second result
    Caller,  ///< a third
    CallId,  ///< a fourth
    Stack,
};
constexpr unsigned NumGprs = 5;

/** In place of a register's number: it reads as 0, and ignores a write. */
constexpr unsigned ZeroRegister = 32;

/** One of the engine's instructions, decoded. */
struct Encoding
{
    unsigned opcode;
    /** By role, the ISA's number for each register. */
    std::array<unsigned, NumGprs> gprs;
};

/** An ISA's encodings, and which of its registers carry what. */
struct Convention
{
    const char *name;
    unsigned gprs;
    unsigned stackPointer;
    std::array<unsigned, NumGprs> roles;

    unsigned syscallNumber;
    std::array<unsigned, 6> syscallArguments;
    std::array<unsigned, 6> functionArguments;
    unsigned result, secondResult;
    unsigned syscallBytes;
    /** Of an instruction's address. */
    unsigned alignment;
    /** In the flags: it makes each instruction trap. */
    Word trapFlag;
    /** Of its page tables. */
    unsigned pageLevels;
    /** The thread pointer is one of the general registers. */
    bool plainThreadPointer;

    /** The opcode and the operand's register, if four little-endian bytes lie
     * in the engine's space. */
    std::optional<std::pair<unsigned, unsigned>> (*decode)(std::uint32_t word);
    std::uint32_t (*m5op)(unsigned function);
    /** Where that word has the function. */
    unsigned m5opShift;
    std::string (*gprName)(unsigned number);
    std::string (*nop)(unsigned length);
};

XPC_PER_ISA(Convention, convention)

/** Throws std::invalid_argument for no ISA's name. */
Isa isaNamed(const std::string &name);

/** The m5op function that four little-endian bytes call, if any. */
std::optional<unsigned> decodeM5op(Isa isa, std::uint32_t word);

} // namespace xpc

#endif // XPC_ENGINE_ISA_CONVENTION_HH
