#include "sim/xpc/isa/sse_lanes.hh"

#include <algorithm>
#include <array>

namespace xpc::x86
{

using soft::Order;
using soft::Real;

SseUnit::SseUnit(Word mxcsr)
{
    denormalsAreZero = mxcsr >> 6 & 1;
    masks = mxcsr >> 7 & soft::AllExceptions;
    rounding = static_cast<soft::Rounding>(mxcsr >> 13 & 3);
    flushesToZero = (mxcsr >> 15 & 1) && (masks & soft::Underflow);
}

Real
SseUnit::read(Word bits, unsigned bytes) const
{
    const Real value = soft::unpack(bits, bytes);
    return value.denormal && denormalsAreZero ? Real{}.withSign(value.negative)
                                              : value;
}

// A processor gives some 12 bits, and each maker its own. These have them all.
Word
SseUnit::estimate(bool of_root, Word bits) const
{
    SseUnit quiet(0x9fc0);
    const Real value = quiet.read(bits, 4);
    const Real result = quiet.divide(
        Real::ofInteger(1), of_root ? quiet.squareRoot(value) : value);
    return pack(quiet.round(result, soft::Single), 4);
}

Word
SseUnit::apply(Arithmetic what, unsigned bytes, Word a, Word b)
{
    const Real x = read(a, bytes), y = read(b, bytes);
    Real result;
    switch (what) {
    case Arithmetic::Add: result = add(x, y); break;
    case Arithmetic::Subtract: result = subtract(x, y); break;
    case Arithmetic::Multiply: result = multiply(x, y); break;
    case Arithmetic::Divide: result = divide(x, y); break;
    case Arithmetic::SquareRoot: result = squareRoot(y); break;
    case Arithmetic::Minimum:
        return pack(compare(x, y, true) == Order::Less ? x : y, bytes);
    case Arithmetic::Maximum:
        return pack(compare(x, y, true) == Order::Greater ? x : y, bytes);
    default: return estimate(what == Arithmetic::ReciprocalRoot, b);
    }
    return pack(round(result, soft::formatOf(bytes)), bytes);
}

Word
SseUnit::test(unsigned predicate, unsigned bytes, Word a, Word b)
{
    const unsigned relation = predicate & 3;
    const Order found = compare(read(a, bytes), read(b, bytes),
                                relation == 1 || relation == 2);
    const std::array holds{found == Order::Equal, found == Order::Less,
                           found <= Order::Equal, found == Order::Unordered};
    return holds[relation] == !(predicate & 4) ? laneMask(bytes) : 0;
}

Word
SseUnit::order(bool any_nan_signals, unsigned bytes, Word a, Word b)
{
    return flagsOf(compare(read(a, bytes), read(b, bytes), any_nan_signals));
}

Word
SseUnit::integral(unsigned mode, unsigned bytes, Word a)
{
    soft::Unit own{mode & 4 ? rounding
                            : static_cast<soft::Rounding>(mode & 3)};
    const Word result = pack(own.roundToInteger(read(a, bytes)), bytes);
    raised |= own.raised & (mode & 8 ? ~soft::Inexact : ~0U);
    return result;
}

Word
SseUnit::convert(Conversion how, unsigned from, unsigned to, Word a)
{
    if (how == Conversion::Truncate)
        rounding = soft::Rounding::Zero;
    if (how >= Conversion::ToInteger)
        return toInteger(read(a, from), to);
    const Real value = how == Conversion::Resize
                           ? read(a, from)
                           : Real::ofInteger(signedLane(a, from));
    noteDenormals(value);
    return pack(round(value, soft::formatOf(to)), to);
}

Word
saturate(std::int64_t value, unsigned bytes, bool is_signed)
{
    const auto most = static_cast<std::int64_t>(laneMask(bytes) >> is_signed);
    return std::clamp<std::int64_t>(value, is_signed ? -most - 1 : 0, most) &
           laneMask(bytes);
}

} // namespace xpc::x86
