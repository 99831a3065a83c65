#include "sim/xpc/isa/soft_float.hh"

#include <algorithm>
#include <tuple>

namespace xpc::soft
{

namespace
{

using Kind = Real::Kind;

constexpr Wide TopBit = Wide{1} << 127, QuietBit = Wide{1} << 126;

Word
upperHalf(Wide value)
{
    return static_cast<Word>(value >> 64);
}

/** Bit 0 is set if any that was set is lost. */
Wide
shiftRightSticky(Wide value, int count)
{
    if (count >= 128)
        return value != 0;
    return value >> count | (value >> count << count != value);
}

/** From a format's fields. `digits` has the integer bit at the top. */
Real
fromFields(bool negative, int biased, Word digits, Format format)
{
    if (biased > 2 * format.maxExponent) {
        return digits << 1
                   ? Real{Kind::Nan, negative, false, 0, Wide{digits} << 64}
                   : Real::infinity(negative);
    }
    Real number = Real::of(negative, digits,
                           std::max(biased, 1) - format.maxExponent - 63);
    number.denormal = biased == 0 && digits != 0;
    return number;
}

std::pair<Word, Word>
toFields(const Real &number, Format format)
{
    if (number.isZero())
        return {0, 0};
    if (!number.isFinite())
        return {2 * format.maxExponent + 1,
                upperHalf(number.significand | TopBit)};
    const int biased = number.exponent + format.maxExponent;
    if (biased > 0)
        return {biased, upperHalf(number.significand)};
    return {0, upperHalf(number.significand >> (1 - biased))};
}

} // anonymous namespace

Real
Real::of(bool negative, Wide digits, int power)
{
    if (digits == 0)
        return {Kind::Zero, negative};
    const int zeros = upperHalf(digits)
                          ? __builtin_clzll(upperHalf(digits))
                          : 64 + __builtin_clzll(static_cast<Word>(digits));
    return {Kind::Finite, negative, false, power + 127 - zeros,
            digits << zeros};
}

Real
Real::ofInteger(std::int64_t value)
{
    const auto bits = static_cast<Word>(value);
    return of(value < 0, value < 0 ? -bits : bits);
}

Real
unpack(Word bits, unsigned bytes)
{
    const Format format = formatOf(bytes);
    const int biased = static_cast<int>(bits >> (format.precision - 1)) &
                       (2 * format.maxExponent + 1);
    const Word fraction = bits << (65 - format.precision) >> 1;
    return fromFields(bits >> (8 * bytes - 1) & 1, biased,
                      Word{biased != 0} << 63 | fraction, format);
}

Real
unpack(const Float80 &bits)
{
    const int biased = bits.signAndExponent & 0x7fff;
    const bool negative = bits.signAndExponent >> 15;
    if (biased != 0 && !(bits.significand >> 63))
        return {Kind::Malformed, negative};
    return fromFields(negative, biased, bits.significand, Extended);
}

Word
pack(const Real &number, unsigned bytes)
{
    const Format format = formatOf(bytes);
    const auto [biased, digits] = toFields(number, format);
    return Word{number.negative} << (8 * bytes - 1) |
           biased << (format.precision - 1) |
           digits << 1 >> (65 - format.precision);
}

Float80
pack(const Real &number)
{
    const auto [biased, digits] = toFields(number, Extended);
    return {digits,
            static_cast<std::uint16_t>(Word{number.negative} << 15 | biased)};
}

bool
smallerMagnitude(const Real &a, const Real &b)
{
    return std::tie(a.kind, a.exponent, a.significand) <
           std::tie(b.kind, b.exponent, b.significand);
}

Real
operator+(const Real &a, const Real &b)
{
    if (a.isZero() || b.isZero())
        return a.isZero() ? b : a;
    const bool swapped = smallerMagnitude(a, b);
    const Real &large = swapped ? b : a, &small = swapped ? a : b;
    const Wide x = shiftRightSticky(large.significand, 1),
               y = shiftRightSticky(small.significand,
                                    1 + large.exponent - small.exponent);
    return Real::of(large.negative, a.negative == b.negative ? x + y : x - y,
                    large.exponent - 126);
}

Real
operator*(const Real &a, const Real &b)
{
    const Wide ah = upperHalf(a.significand), bh = upperHalf(b.significand),
               al = static_cast<Word>(a.significand),
               bl = static_cast<Word>(b.significand);
    const Wide product = ah * bh + (ah * bl >> 64) + (al * bh >> 64);
    return Real::of(a.negative != b.negative,
                    product ? product | (al || bl) : 0,
                    a.exponent + b.exponent - 126);
}

Real
operator/(const Real &a, const Real &b)
{
    Wide quotient = 0, rest = a.significand >> 1;
    if (static_cast<Word>(b.significand) == 0) {
        const Word divisor = upperHalf(b.significand);
        quotient = rest / divisor << 64;
        rest = rest % divisor << 64;
        quotient |= rest / divisor;
        rest %= divisor;
    } else {
        const Wide divisor = b.significand >> 1;
        for (int i = 0; i < 128; ++i, rest <<= 1) {
            quotient = quotient << 1 | (rest >= divisor);
            rest -= rest >= divisor ? divisor : 0;
        }
    }
    return Real::of(a.negative != b.negative, quotient | (rest != 0),
                    a.exponent - b.exponent - 127);
}

Wide
Unit::shorten(const Real &number, int dropped)
{
    // The two bits beyond those kept: a half, and anything less.
    const Wide bits = shiftRightSticky(number.significand, dropped - 2);
    const Wide kept = bits >> 2;
    const auto lost = static_cast<unsigned>(bits & 3);
    if (rounding == Rounding::Nearest)
        roundedUp = lost == 3 || (lost == 2 && (kept & 1));
    else
        roundedUp = lost && rounding == (number.negative ? Rounding::Down
                                                         : Rounding::Up);
    raised |= lost ? Inexact : 0;
    return kept + roundedUp;
}

Real
Unit::round(const Real &number, Format format)
{
    roundedUp = false;
    if (!number.isFinite())
        return number.isNan() ? nanOf(number, number) : number;
    const auto shortened = [&](int dropped) {
        return Real::of(number.negative, shorten(number, dropped),
                        number.exponent - 127 + dropped);
    };
    const unsigned before = raised;
    const int dropped = 128 - format.precision, least = 1 - format.maxExponent;
    Real result = shortened(dropped);
    if (result.exponent > format.maxExponent) {
        raised |= Overflow | Inexact;
        roundedUp =
            rounding == Rounding::Nearest ||
            rounding == (number.negative ? Rounding::Down : Rounding::Up);
        return roundedUp ? Real::infinity(number.negative)
                         : Real::of(number.negative, ~Wide{0} << dropped,
                                    format.maxExponent - 127);
    }
    if (number.exponent >= least)
        return result;

    const bool tiny = result.exponent < least;
    if (tiny && flushesToZero) {
        raised |= Underflow | Inexact;
        return {Kind::Zero, number.negative};
    }
    raised = 0;
    result = shortened(dropped + least - number.exponent);
    if (tiny && (raised || !(masks & Underflow)))
        raised |= Underflow;
    raised |= before;
    return result;
}

Real
Unit::roundToInteger(const Real &number)
{
    if (!number.isFinite() || number.exponent >= 63)
        return round(number, Extended);
    return Real::of(number.negative, shorten(number, 127 - number.exponent));
}

Word
Unit::toInteger(const Real &number, unsigned bytes)
{
    const unsigned before = raised;
    const Word least = Word{1} << (8 * bytes - 1);
    const Real whole = roundToInteger(number);
    if (whole.isZero())
        return 0;
    if (whole.isFinite() && whole.exponent < 64) {
        const auto magnitude =
            static_cast<Word>(whole.significand >> (127 - whole.exponent));
        if (magnitude < least + whole.negative)
            return (whole.negative ? -magnitude : magnitude) & (2 * least - 1);
    }
    raised = before | Invalid;
    roundedUp = false;
    return least;
}

Real
Unit::invalid()
{
    raised |= Invalid;
    return Real::indefinite();
}

Real
Unit::nanOf(const Real &a, const Real &b)
{
    if (a.kind == Kind::Malformed || b.kind == Kind::Malformed)
        return invalid();
    raised |= a.signals() || b.signals() ? Invalid : 0;
    const bool second =
        !a.isNan() || (takesLargerNan && b.isNan() &&
                       std::pair(a.significand, !a.negative) <
                           std::pair(b.significand, !b.negative));
    Real result = second ? b : a;
    result.significand |= QuietBit;
    return result;
}

Real
Unit::add(const Real &a, const Real &b)
{
    if (a.isNan() || b.isNan())
        return nanOf(a, b);
    if (a.isInfinite() && b.isInfinite() && a.negative != b.negative)
        return invalid();
    noteDenormals(a, b);
    if (a.isInfinite() || b.isInfinite())
        return a.isInfinite() ? a : b;
    const Real sum = a + b;
    return sum.isZero() && a.negative != b.negative
               ? sum.withSign(rounding == Rounding::Down)
               : sum;
}

Real
Unit::subtract(const Real &a, const Real &b)
{
    return add(a, b.isNan() ? b : -b);
}

Real
Unit::multiply(const Real &a, const Real &b)
{
    if (a.isNan() || b.isNan())
        return nanOf(a, b);
    const bool infinite = a.isInfinite() || b.isInfinite();
    if (infinite && (a.isZero() || b.isZero()))
        return invalid();
    noteDenormals(a, b);
    return infinite ? Real::infinity(a.negative != b.negative) : a * b;
}

Real
Unit::divide(const Real &a, const Real &b)
{
    if (a.isNan() || b.isNan())
        return nanOf(a, b);
    if (a.kind == b.kind && !a.isFinite())
        return invalid();
    const bool negative = a.negative != b.negative;
    if (a.isFinite() && b.isZero())
        raised |= DivideByZero;
    else
        noteDenormals(a, b);
    if (a.isInfinite() || b.isZero())
        return Real::infinity(negative);
    return b.isInfinite() ? Real{Kind::Zero, negative} : a / b;
}

Real
Unit::squareRoot(const Real &a)
{
    if (a.isNan())
        return nanOf(a, a);
    if (a.negative && !a.isZero())
        return invalid();
    if (!a.isFinite())
        return a;
    noteDenormals(a);
    // A digit of the root for each two of the number's, and two to round by.
    constexpr int Digits = Extended.precision + 2;
    const int odd = a.exponent & 1;
    Wide pending = a.significand >> (1 - odd), root = 0, rest = 0;
    for (int i = 0; i < Digits; ++i, pending <<= 2) {
        rest = rest << 2 | pending >> 126;
        const Wide trial = root << 2 | 1;
        root = root << 1 | (rest >= trial);
        rest -= rest >= trial ? trial : 0;
    }
    return Real::of(false, root << 1 | (rest != 0),
                    (a.exponent - odd) / 2 - Digits);
}

Order
Unit::compare(const Real &a, const Real &b, bool any_nan_signals)
{
    if (a.isNan() || b.isNan()) {
        raised |= any_nan_signals || a.signals() || b.signals() ? Invalid : 0;
        return Order::Unordered;
    }
    noteDenormals(a, b);
    if (a.negative != b.negative && !(a.isZero() && b.isZero()))
        return a.negative ? Order::Less : Order::Greater;
    if (!smallerMagnitude(a, b) && !smallerMagnitude(b, a))
        return Order::Equal;
    return smallerMagnitude(a, b) != a.negative ? Order::Less : Order::Greater;
}

} // namespace xpc::soft
