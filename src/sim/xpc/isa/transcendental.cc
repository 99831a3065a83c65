#include "sim/xpc/isa/transcendental.hh"

namespace xpc::soft
{

namespace
{

Real
whole(int value)
{
    return Real::ofInteger(value);
}

/** Adds `next(1)`, `next(2)` and so on, until they make no difference. */
template <typename Next>
Real
series(Real sum, Next next)
{
    for (int n = 1;; ++n) {
        const Real term = next(n);
        if (term.isZero())
            return sum;
        sum = sum + term;
        if (term.exponent < sum.exponent - 128)
            return sum;
    }
}

/** Of a small x: the arctangent, or the hyperbolic one. */
Real
inverseTangent(const Real &x, bool hyperbolic)
{
    const Real step = (x * x).withSign(!hyperbolic);
    Real power = x;
    return series(x, [&](int n) {
        power = power * step;
        return power / whole(2 * n + 1);
    });
}

/** The natural logarithm of 1 + x, for x from -1/2 to 1. */
Real
logarithmNearOne(const Real &x)
{
    return inverseTangent(x / (x + whole(2)), true).scaled(1);
}

/** For x from 0 to 1. */
Real
arctangent(const Real &x)
{
    if (x.isZero() || x.exponent < -1)
        return inverseTangent(x, false);
    return pi().scaled(-2) +
           inverseTangent((x - whole(1)) / (x + whole(1)), false);
}

} // anonymous namespace

const Real &
pi()
{
    static const Real value =
        inverseTangent(whole(1) / whole(5), false).scaled(4) -
        inverseTangent(whole(1) / whole(239), false).scaled(2);
    return value;
}

const Real &
ln2()
{
    static const Real value = logarithmNearOne(whole(1));
    return value;
}

const Real &
ln10()
{
    static const Real value =
        whole(3) * ln2() + logarithmNearOne(whole(1).scaled(-2));
    return value;
}

Real
powerOfTwoLessOne(const Real &x)
{
    if (!smallerMagnitude(x, whole(1)))
        return x.negative ? whole(-1).scaled(-1) : whole(1);
    const Real first = x * ln2();
    Real term = first;
    return series(first,
                  [&](int n) { return term = term * first / whole(n + 1); });
}

Real
binaryLogarithm(const Real &x)
{
    const int power = x.exponent + static_cast<int>(x.significand >> 126 & 1);
    return whole(power) +
           logarithmNearOne(x.scaled(-power) - whole(1)) / ln2();
}

Real
binaryLogarithmOfOnePlus(const Real &x)
{
    return x.exponent < -1 ? logarithmNearOne(x) / ln2()
                           : binaryLogarithm(x + whole(1));
}

Real
angleOf(const Real &x, const Real &y)
{
    const Real across = x.withSign(false), up = y.withSign(false);
    Real angle;
    if (up.isInfinite())
        angle = pi().scaled(across.isInfinite() ? -2 : -1);
    else if (up.isZero() || across.isInfinite())
        angle = {};
    else if (smallerMagnitude(across, up))
        angle = pi().scaled(-1) - arctangent(across / up);
    else
        angle = arctangent(up / across);
    return (x.negative ? pi() - angle : angle).withSign(y.negative);
}

SineAndCosine
sineAndCosine(const Real &x)
{
    // In units of 2^-65, pi/2 is whole, and so is any x that needs reducing.
    Real rest = x.withSign(false);
    unsigned quarters = 0;
    if (x.isFinite() && x.exponent >= -1) {
        const Wide quarter = pi().significand >> 62,
                   units = x.significand >> (62 - x.exponent);
        const Wide left = units % quarter;
        const bool over = left > quarter / 2;
        quarters = static_cast<unsigned>(units / quarter) + over;
        rest = Real::of(over, over ? quarter - left : left, -65);
    }
    const auto sum = [step = -(rest * rest)](Real term, int power) {
        return series(term, [&](int n) {
            const int last = 2 * n + power;
            return term = term * step / whole(last * (last - 1));
        });
    };
    SineAndCosine result{sum(rest, 1), sum(whole(1), 0)};
    for (unsigned i = 0; i < quarters % 4; ++i)
        result = {result.cosine, -result.sine};
    return {x.negative ? -result.sine : result.sine, result.cosine};
}

} // namespace xpc::soft
