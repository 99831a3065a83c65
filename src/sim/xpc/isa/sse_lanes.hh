#ifndef XPC_SIM_ISA_SSE_LANES_HH
#define XPC_SIM_ISA_SSE_LANES_HH

#include "sim/xpc/isa/x86_instruction.hh"

namespace xpc::x86
{

/** SSE's floating point, one lane of 4 or 8 bytes at a time. */
class SseUnit : public soft::Unit
{
  public:
    enum class Arithmetic : std::uint8_t
    {
        Add,
        Subtract,
        Multiply,
        Divide,
        Minimum,
        Maximum,
        // These take only the second operand.
        SquareRoot,
        Reciprocal,
        ReciprocalRoot
    };

    explicit SseUnit(Word mxcsr);

    Word apply(Arithmetic what, unsigned bytes, Word a, Word b);
    /** All ones or zero, by the predicate of cmpps. */
    Word test(unsigned predicate, unsigned bytes, Word a, Word b);
    /** The status flags of comiss, or of ucomiss. */
    Word order(bool any_nan_signals, unsigned bytes, Word a, Word b);
    /** By the immediate of roundps. */
    Word integral(unsigned mode, unsigned bytes, Word a);

    enum class Conversion : std::uint8_t
    {
        Resize,
        FromInteger,
        ToInteger,
        Truncate
    };
    Word convert(Conversion how, unsigned from, unsigned to, Word a);

  private:
    soft::Real read(Word bits, unsigned bytes) const;
    Word estimate(bool of_root, Word bits) const;
};

/** Bits of a word, as a lane of so many bytes. */
constexpr Word
laneMask(unsigned bytes)
{
    return ~Word{0} >> (64 - 8 * bytes);
}

constexpr std::int64_t
signedLane(Word bits, unsigned bytes)
{
    return static_cast<std::int64_t>(bits << (64 - 8 * bytes)) >>
           (64 - 8 * bytes);
}

/** The nearest that a lane can hold. */
Word saturate(std::int64_t value, unsigned bytes, bool is_signed);

} // namespace xpc::x86

#endif // XPC_SIM_ISA_SSE_LANES_HH
