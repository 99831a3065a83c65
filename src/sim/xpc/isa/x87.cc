#include "sim/xpc/isa/x87.hh"

#include "sim/xpc/isa/transcendental.hh"
#include "sim/xpc/isa/x87_unit.hh"

namespace xpc::x86
{

using soft::Float80;
using soft::Real;

namespace
{

using Work = X87Operation::Work;
using Found = std::optional<X87Operation>;
using Source = std::function<Real(X87Unit &)>;

/** It clears C1, unless it sets it. */
template <typename Body>
X87Operation
x87Operation(Work work, const Body &body)
{
    return {work, [body](X87Unit &u) {
                u.setCodes(X87Unit::C1, 0);
                body(u);
            }};
}

X87Operation
serializing(X87Operation operation)
{
    operation.serializes = true;
    return operation;
}

X87Operation
popping(X87Operation operation, unsigned count = 1)
{
    if (count == 0)
        return operation;
    operation.body = [body = operation.body, count](X87Unit &u) {
        body(u);
        for (unsigned i = 0; i < count; ++i)
            u.pop();
    };
    return serializing(operation);
}

X87Operation
loading(unsigned bytes, X87Operation operation)
{
    operation.loads = bytes;
    return operation;
}

X87Operation
storing(unsigned bytes, X87Operation operation)
{
    operation.stores = bytes;
    return operation;
}

Source
inRegister(unsigned index)
{
    return [=](X87Unit &u) { return u.number(index); };
}

Source
inMemory(unsigned bytes, bool integer)
{
    return [=](X87Unit &u) {
        const Word bits = u.state.read(0, bytes);
        const unsigned spare = 64 - 8 * bytes;
        return integer ? Real::ofInteger(
                             static_cast<std::int64_t>(bits << spare) >> spare)
                       : soft::unpack(bits, bytes);
    };
}

X87Operation
comparison(const Source &source, bool any_nan_signals)
{
    return x87Operation(Work::Compare, [=](X87Unit &u) {
        constexpr unsigned C0 = X87Unit::C0, C2 = X87Unit::C2,
                           C3 = X87Unit::C3;
        constexpr std::array ByOrder{C0, C3, 0U, C0 | C2 | C3};
        u.setCodes(
            C0 | C2 | C3,
            ByOrder[raw(u.compare(u.number(0), source(u), any_nan_signals))]);
    });
}

X87Operation
comparisonToFlags(unsigned index, bool any_nan_signals)
{
    X87Operation operation{
        Work::Compare, [=](X87Unit &u) {
            u.state.flags = flagsOf(
                u.compare(u.number(0), u.number(index), any_nan_signals));
        }};
    operation.writesFlags = true;
    return operation;
}

/** The eight that ModRM's digit chooses from, on the top and the source. */
X87Operation
arithmetic(unsigned digit, const Source &source, unsigned target)
{
    if (digit == 2 || digit == 3)
        return popping(comparison(source, true), digit - 2);
    const Work work = digit == 1  ? Work::Multiply
                      : digit < 6 ? Work::Add
                                  : Work::Divide;
    return x87Operation(work, [=](X87Unit &u) {
        Real a = u.number(0), b = source(u);
        if (digit == 5 || digit == 7)
            std::swap(a, b);
        u.setRounded(target,
                     digit == 0   ? u.add(a, b)
                     : digit == 1 ? u.multiply(a, b)
                     : digit < 6  ? u.subtract(a, b)
                                  : u.divide(a, b),
                     u.precision());
    });
}

template <typename Value>
X87Operation
pushing(const Value &value)
{
    return serializing(
        x87Operation(Work::Move, [=](X87Unit &u) { u.push(value(u)); }));
}

X87Operation
loadNumber(unsigned bytes, bool integer)
{
    return loading(bytes,
                   pushing([source = inMemory(bytes, integer)](X87Unit &u) {
                       const Real value = source(u);
                       u.noteDenormals(value);
                       return pack(u.round(value, soft::Extended));
                   }));
}

/** By ModRM's digit: 1 truncates and pops, 2 stores, and 3 stores and pops. */
X87Operation
storeNumber(unsigned bytes, bool integer, unsigned digit)
{
    const auto body = [=](X87Unit &u) {
        if (digit == 1)
            u.rounding = soft::Rounding::Zero;
        const Real value = u.number(0);
        u.state.write(
            0, bytes,
            integer ? u.toInteger(value, bytes)
                    : pack(u.round(value, soft::formatOf(bytes)), bytes));
        u.setCodes(X87Unit::C1, u.roundedUp ? X87Unit::C1 : 0);
    };
    return popping(storing(bytes, x87Operation(Work::Convert, body)),
                   digit != 2);
}

X87Operation
storeWord(std::uint16_t X87State::*word)
{
    return {Work::Move,
            [=](X87Unit &u) { u.state.write(0, 2, u.state.*word); }};
}

Found
withMemory(unsigned opcode, unsigned digit)
{
    // Pairs of opcodes go by the operand: m32fp, m32int, m64fp, m16int.
    constexpr std::array Bytes{4U, 4U, 8U, 2U};
    const unsigned bytes = Bytes[opcode >> 1 & 3];
    const bool integer = opcode & 2;
    if (opcode % 2 == 0)
        return loading(bytes, arithmetic(digit, inMemory(bytes, integer), 0));
    if (digit == 0)
        return loadNumber(bytes, integer);
    if (digit == 1 && opcode == 0xd9)
        return {};
    if (digit <= 3)
        return storeNumber(bytes, integer || digit == 1, digit);

    const bool all = opcode == 0xdd;
    switch (opcode << 4 | digit) {
    case 0xd94:
    case 0xdd4:
        return loading(all ? 108 : 28,
                       serializing({Work::Move, [=](X87Unit &u) {
                                        u.loadEnvironment(all);
                                    }}));
    case 0xd96:
    case 0xdd6:
        return storing(all ? 108 : 28,
                       serializing({Work::Move, [=](X87Unit &u) {
                                        u.storeEnvironment(all);
                                    }}));
    case 0xd95:
        return loading(2, serializing({Work::Move, [](X87Unit &u) {
                                           u.state.control =
                                               u.state.read(0, 2);
                                       }}));
    case 0xd97: return storing(2, storeWord(&X87State::control));
    case 0xdd7: return storing(2, storeWord(&X87State::status));
    case 0xdb5:
        return loading(10,
                       pushing([](X87Unit &u) { return u.loadExtended(0); }));
    case 0xdb7:
        return popping(storing(10, x87Operation(Work::Convert, [](X87Unit &u) {
                                   u.storeExtended(0, u.bits(0));
                               })));
    case 0xdf5: return loadNumber(8, true);
    case 0xdf7: return storeNumber(8, true, 3);
    default: return {};
    }
}

Found
loadConstant(unsigned index)
{
    const Real one = Real::ofInteger(1);
    const std::array values{
        one,        soft::ln10() / soft::ln2(), one / soft::ln2(),
        soft::pi(), soft::ln2() / soft::ln10(), soft::ln2(),
        Real{}};
    if (index >= values.size())
        return {};
    return pushing([value = values[index]](X87Unit &u) {
        return pack(soft::Unit{u.rounding}.round(value, soft::Extended));
    });
}

/** Those from D9 E0 on, which name no operand. */
Found
withoutOperands(unsigned mod_rm)
{
    using Circular = X87Unit::Circular;
    const auto function = [](auto member, auto... arguments) {
        return x87Operation(Work::Function,
                            [=](X87Unit &u) { (u.*member)(arguments...); });
    };
    switch (mod_rm) {
    case 0xe0:
    case 0xe1:
        return x87Operation(Work::Add, [=](X87Unit &u) {
            Float80 value = u.bits(0);
            if (!u.isEmpty(0))
                value.signAndExponent = mod_rm == 0xe0
                                            ? value.signAndExponent ^ 0x8000
                                            : value.signAndExponent & 0x7fff;
            u.set(0, value);
        });
    case 0xe4: return comparison([](X87Unit &) { return Real{}; }, true);
    case 0xe5: return X87Operation{Work::Compare, &X87Unit::examine};
    case 0xf0: return function(&X87Unit::exponential);
    case 0xf1: return serializing(function(&X87Unit::logarithm, false));
    case 0xf2:
        return serializing(function(&X87Unit::circular, Circular::Tangent));
    case 0xf3: return serializing(function(&X87Unit::arctangent));
    case 0xf4:
        return serializing(
            x87Operation(Work::Convert, [](X87Unit &u) { u.extract(); }));
    case 0xf5:
    case 0xf8:
        return x87Operation(Work::Divide,
                            [=](X87Unit &u) { u.remainder(mod_rm == 0xf5); });
    case 0xf6:
    case 0xf7:
        return serializing(x87Operation(Work::Move, [=](X87Unit &u) {
            u.rotate(mod_rm == 0xf6 ? -1 : 1);
        }));
    case 0xf9: return serializing(function(&X87Unit::logarithm, true));
    case 0xfa:
        return x87Operation(Work::Function, [](X87Unit &u) {
            u.setRounded(0, u.squareRoot(u.number(0)), u.precision());
        });
    case 0xfb:
        return serializing(function(&X87Unit::circular, Circular::Both));
    case 0xfc:
        return x87Operation(Work::Convert, [](X87Unit &u) {
            u.noteDenormals(u.number(0));
            u.set(0, pack(u.roundToInteger(u.number(0))));
            u.setCodes(X87Unit::C1, u.roundedUp ? X87Unit::C1 : 0);
        });
    case 0xfd:
        return x87Operation(Work::Multiply, [](X87Unit &u) { u.scale(); });
    case 0xfe: return function(&X87Unit::circular, Circular::Sine);
    case 0xff: return function(&X87Unit::circular, Circular::Cosine);
    default: return loadConstant(mod_rm - 0xe8);
    }
}

X87Operation
conditionalMove(unsigned digit, bool negated, unsigned index)
{
    X87Operation operation{
        Work::Move, [=](X87Unit &u) {
            constexpr std::array Tested{CarryFlag, ZeroFlag,
                                        CarryFlag | ZeroFlag, ParityFlag};
            const Float80 old = u.bits(0), value = u.bits(index);
            const bool moves = !(u.state.flags & Tested[digit]) == negated;
            u.set(0, u.raised ? pack(Real::indefinite())
                     : moves  ? value
                              : old);
        }};
    operation.readsFlags = true;
    return operation;
}

Found
withRegister(unsigned opcode, unsigned digit, unsigned index)
{
    const Source source = inRegister(index);
    if (opcode == 0xd8)
        return arithmetic(digit, source, 0);
    if ((opcode == 0xdc || opcode == 0xde) && digit != 2 && digit != 3)
        return popping(arithmetic(digit, source, index), opcode == 0xde);
    if (opcode == 0xd9 && digit >= 4)
        return withoutOperands(0xc0 | digit << 3 | index);
    if ((opcode == 0xda || opcode == 0xdb) && digit < 4)
        return conditionalMove(digit, opcode == 0xdb, index);

    switch (opcode << 4 | digit) {
    case 0xd90: return pushing([=](X87Unit &u) { return u.bits(index); });
    case 0xd91:
        return x87Operation(Work::Move, [=](X87Unit &u) {
            const Float80 top = u.bits(0);
            u.set(0, u.bits(index));
            u.set(index, top);
        });
    case 0xdb5:
    case 0xdb6:
    case 0xdf5:
    case 0xdf6:
        return popping(comparisonToFlags(index, digit == 6), opcode == 0xdf);
    case 0xdd0:
    case 0xdf0:
        return popping({Work::Move, [=](X87Unit &u) { u.free(index); }},
                       opcode == 0xdf);
    case 0xdd2:
    case 0xdd3:
        return popping(
            x87Operation(Work::Move,
                         [=](X87Unit &u) { u.set(index, u.bits(0)); }),
            digit - 2);
    case 0xdd4:
    case 0xdd5: return popping(comparison(source, false), digit - 4);
    default: break;
    }

    switch (opcode << 8 | 0xc0 | digit << 3 | index) {
    case 0xd9d0: return X87Operation{Work::Move, [](X87Unit &) {}};
    case 0xdae9:
    case 0xded9: return popping(comparison(source, opcode == 0xde), 2);
    case 0xdbe2:
        return X87Operation{Work::Move,
                            [](X87Unit &u) { u.state.status &= 0x7f00; }};
    case 0xdbe3: return serializing({Work::Move, &X87Unit::initialise});
    case 0xdfe0: {
        X87Operation operation = storeWord(&X87State::status);
        operation.writesAx = true;
        return operation;
    }
    default: return {};
    }
}

} // anonymous namespace

std::uint16_t
X87State::tags() const
{
    unsigned word = 0;
    for (unsigned i = 0; i < registers.size(); ++i) {
        const Real value = unpack(registers[i]);
        const unsigned tag = !(filled >> i & 1)                    ? 3
                             : value.isZero()                      ? 1
                             : value.isFinite() && !value.denormal ? 0
                                                                   : 2;
        word |= tag << 2 * i;
    }
    return word;
}

void
X87State::setTags(Word tags)
{
    filled = 0;
    for (unsigned i = 0; i < registers.size(); ++i)
        filled |= ((tags >> 2 * i & 3) != 3) << i;
}

Word
X87State::read(unsigned offset, unsigned bytes) const
{
    Word value = 0;
    for (unsigned i = 0; i < bytes; ++i)
        value |= Word{operand[offset + i]} << 8 * i;
    return value;
}

void
X87State::write(unsigned offset, unsigned bytes, Word value)
{
    for (unsigned i = 0; i < bytes; ++i)
        operand[offset + i] = static_cast<std::uint8_t>(value >> 8 * i);
}

bool
X87Operation::run(X87State &state) const
{
    const std::uint16_t before = state.status;
    X87Unit unit(state);
    body(unit);
    state.status = (unit.traps() ? before : state.status) | unit.raised;
    return !unit.traps();
}

std::optional<X87Operation>
X87Operation::of(const Instruction &instruction)
{
    return instruction.hasMemory()
               ? withMemory(instruction.opcode, instruction.digit())
               : withRegister(instruction.opcode, instruction.digit(),
                              instruction.modRm & 7);
}

} // namespace xpc::x86
