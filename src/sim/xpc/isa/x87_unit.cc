#include "sim/xpc/isa/x87_unit.hh"

#include <algorithm>

#include "sim/xpc/isa/transcendental.hh"

namespace xpc::x86
{

using soft::Float80;
using soft::Real;

namespace
{

constexpr unsigned EnvironmentBytes = 28;

} // anonymous namespace

X87Unit::X87Unit(X87State &state) : state(state)
{
    rounding = static_cast<soft::Rounding>(state.control >> 10 & 3);
    masks = state.control & soft::AllExceptions;
    takesLargerNan = true;
}

bool
X87Unit::isEmpty(unsigned index) const
{
    return !(state.filled >> physical(index) & 1);
}

Float80
X87Unit::bits(unsigned index)
{
    if (!isEmpty(index))
        return state.registers[physical(index)];
    state.status |= StackFault;
    return pack(invalid());
}

Real
X87Unit::number(unsigned index)
{
    const Real value = unpack(bits(index));
    return isEmpty(index) ? Real{Real::Kind::Malformed} : value;
}

void
X87Unit::set(unsigned index, const Float80 &value)
{
    state.registers[physical(index)] = value;
    state.filled |= 1 << physical(index);
}

void
X87Unit::setRounded(unsigned index, const Real &value, soft::Format format)
{
    set(index, pack(round(value, format)));
    setCodes(C1, roundedUp ? C1 : 0);
}

void
X87Unit::push(const Float80 &value)
{
    rotate(-1);
    const bool overflows = !isEmpty(0);
    set(0, overflows ? pack(invalid()) : value);
    if (overflows)
        state.status |= StackFault | C1;
}

void
X87Unit::pop()
{
    free(0);
    rotate(1);
}

void
X87Unit::free(unsigned index)
{
    state.filled &= ~(1 << physical(index));
}

void
X87Unit::rotate(int steps)
{
    setCodes(7 << X87State::TopShift, (state.top() + steps)
                                          << X87State::TopShift);
}

void
X87Unit::setCodes(unsigned which, unsigned codes)
{
    state.status = (state.status & ~which) | (codes & which);
}

soft::Format
X87Unit::precision() const
{
    constexpr std::array Precisions{24, 64, 53, 64};
    return {Precisions[state.control >> 8 & 3], soft::Extended.maxExponent};
}

Float80
X87Unit::loadExtended(unsigned offset) const
{
    return {state.read(offset, 8),
            static_cast<std::uint16_t>(state.read(offset + 8, 2))};
}

void
X87Unit::storeExtended(unsigned offset, const Float80 &value)
{
    state.write(offset, 8, value.significand);
    state.write(offset + 8, 2, value.signAndExponent);
}

void
X87Unit::examine()
{
    const Real value = unpack(state.registers[physical(0)]);
    constexpr std::array ByKind{C3, C2, C2 | C0, C0, 0U};
    const unsigned kind = isEmpty(0)       ? C3 | C0
                          : value.denormal ? C3 | C2
                                           : ByKind[raw(value.kind)];
    setCodes(C0 | C1 | C2 | C3, kind | (value.negative ? C1 : 0));
}

void
X87Unit::extract()
{
    const Real value = number(0);
    const Real fraction = round(value.scaled(-value.exponent), soft::Extended);
    noteDenormals(value);
    raised |= value.isZero() ? soft::DivideByZero : 0;
    set(0, pack(value.isNan()      ? fraction
                : value.isFinite() ? Real::ofInteger(value.exponent)
                                   : Real::infinity(value.isZero())));
    push(pack(fraction));
}

void
X87Unit::scale()
{
    const Real value = number(0), power = number(1);
    if (value.isNan() || power.isNan())
        return setRounded(0, nanOf(value, power));
    if (power.isInfinite())
        return setRounded(0, multiply(value, power.negative ? Real{} : power));
    noteDenormals(value, power);
    // Beyond this, any number overflows or vanishes.
    constexpr int Enough = 17;
    int steps = 0;
    if (power.isFinite() && power.exponent >= 0)
        steps = static_cast<int>(power.significand >>
                                 (127 - std::min(power.exponent, Enough)));
    setRounded(0, value.scaled(power.negative ? -steps : steps));
}

// It always finishes, where a processor may leave a partial remainder.
void
X87Unit::remainder(bool nearest)
{
    const Real a = number(0), b = number(1);
    setCodes(C2, 0);
    if (a.isNan() || b.isNan())
        return setRounded(0, nanOf(a, b));
    if (a.isInfinite() || b.isZero())
        return setRounded(0, invalid());
    noteDenormals(a, b);
    Real result = a;
    unsigned quotient = 0;
    if (a.isFinite() && b.isFinite() && a.exponent >= b.exponent - 1) {
        // In halves of the divisor's last place.
        const soft::Wide divisor = b.significand >> 63;
        soft::Wide rest = a.significand >> 64;
        for (int i = b.exponent; i <= a.exponent; ++i) {
            rest <<= 1;
            quotient = quotient << 1 | (rest >= divisor);
            rest -= rest >= divisor ? divisor : 0;
        }
        const bool over = nearest && 2 * rest + (quotient & 1) > divisor;
        quotient += over;
        result = Real::of(a.negative != over, over ? divisor - rest : rest,
                          b.exponent - 64);
    }
    setRounded(0, result);
    setCodes(C0 | C1 | C3, (quotient & 4 ? C0 : 0) | (quotient & 2 ? C3 : 0) |
                               (quotient & 1 ? C1 : 0));
}

void
X87Unit::exponential()
{
    const Real x = number(0);
    noteDenormals(x);
    if (x.isInfinite() && x.negative)
        return setRounded(0, Real::ofInteger(-1));
    raised |= x.isFinite() ? soft::Inexact : 0;
    const bool defined =
        x.isFinite() && !smallerMagnitude(Real::ofInteger(1), x);
    setRounded(0, defined ? powerOfTwoLessOne(x) : x);
}

void
X87Unit::logarithm(bool of_one_plus)
{
    const Real x = number(0), y = number(1);
    const Real argument = of_one_plus && !x.isNan() && !x.isInfinite()
                              ? x + Real::ofInteger(1)
                              : x;
    Real result;
    if (x.isNan() || y.isNan()) {
        result = nanOf(x, y);
    } else if (argument.isZero()) {
        result = divide(-y, {});
    } else if (argument.negative) {
        result = invalid();
    } else {
        Real factor = x;
        if (x.isFinite()) {
            factor =
                of_one_plus ? binaryLogarithmOfOnePlus(x) : binaryLogarithm(x);
            factor.negative &= !factor.isZero();
            factor.denormal = x.denormal;
        }
        result = multiply(y, factor);
    }
    setRounded(1, result);
    pop();
}

void
X87Unit::arctangent()
{
    const Real x = number(0), y = number(1);
    if (x.isNan() || y.isNan()) {
        setRounded(1, nanOf(x, y));
    } else {
        noteDenormals(x, y);
        setRounded(1, angleOf(x, y));
    }
    pop();
}

void
X87Unit::circular(Circular which)
{
    const Real x = number(0);
    const bool too_large = x.isFinite() && x.exponent >= 63;
    setCodes(C2, too_large ? C2 : 0);
    if (too_large)
        return;
    noteDenormals(x);
    soft::SineAndCosine values;
    if (x.isNan() || x.isInfinite()) {
        values.sine = values.cosine = x.isNan() ? x : invalid();
    } else {
        values = sineAndCosine(x);
        if (which == Circular::Tangent)
            values = {values.sine / values.cosine, Real::ofInteger(1)};
    }
    setRounded(0, which == Circular::Cosine ? values.cosine : values.sine);
    if (which == Circular::Both || which == Circular::Tangent)
        push(pack(round(values.cosine, soft::Extended)));
}

void
X87Unit::initialise()
{
    state.control = 0x37f;
    state.status = 0;
    state.filled = 0;
}

void
X87Unit::loadEnvironment(bool with_registers)
{
    state.control = state.read(0, 2);
    state.status = state.read(4, 2);
    state.setTags(state.read(8, 2));
    for (unsigned i = 0; with_registers && i < 8; ++i)
        state.registers[physical(i)] = loadExtended(EnvironmentBytes + 10 * i);
}

// The addresses of the last instruction and of its operand are stored as 0.
void
X87Unit::storeEnvironment(bool with_registers)
{
    constexpr Word Reserved = 0xffff0000;
    state.write(0, 4, Reserved | state.control);
    state.write(4, 4, Reserved | state.status);
    state.write(8, 4, Reserved | state.tags());
    state.write(24, 4, Reserved);
    state.control |= soft::AllExceptions;
    if (!with_registers)
        return;
    for (unsigned i = 0; i < 8; ++i)
        storeExtended(EnvironmentBytes + 10 * i, state.registers[physical(i)]);
    initialise();
}

} // namespace xpc::x86
