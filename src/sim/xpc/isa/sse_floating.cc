#include <array>

#include "sim/xpc/isa/sse.hh"

namespace xpc::x86
{

namespace
{

using Arithmetic = SseUnit::Arithmetic;
using Conversion = SseUnit::Conversion;
using Place = SseOperation::Place;

struct Shape
{
    unsigned prefix, bytes, lanes;
};
constexpr Shape Ps{0, 4, 4}, Pd{0x66, 8, 2}, Ss{0xf3, 4, 1}, Sd{0xf2, 8, 1};

/** `lane` gives each of the shape's lanes, by its index. */
template <typename Lane>
SseOperation
eachLane(Shape shape, Lane lane)
{
    return {[=](SseOperands &o) {
                Vector result = o.reg;
                for (unsigned i = 0; i < shape.lanes; ++i)
                    result.setLane(shape.bytes, i, lane(o, i));
                return result;
            },
            shape.bytes * shape.lanes};
}

void
addLanewise(SseTable &table, Shape shape)
{
    const unsigned bytes = shape.bytes;
    const auto add = [&](unsigned opcode, Arithmetic what) {
        table[{shape.prefix, opcode}] =
            eachLane(shape, [=](SseOperands &o, unsigned i) {
                return o.unit.apply(what, bytes, o.reg.lane(bytes, i),
                                    o.rm.lane(bytes, i));
            });
    };
    add(0x0f51, Arithmetic::SquareRoot);
    if (bytes == 4) {
        add(0x0f52, Arithmetic::ReciprocalRoot);
        add(0x0f53, Arithmetic::Reciprocal);
    }
    add(0x0f58, Arithmetic::Add);
    add(0x0f59, Arithmetic::Multiply);
    add(0x0f5c, Arithmetic::Subtract);
    add(0x0f5d, Arithmetic::Minimum);
    add(0x0f5e, Arithmetic::Divide);
    add(0x0f5f, Arithmetic::Maximum);
    table[{shape.prefix, 0x0fc2}] =
        eachLane(shape, [=](SseOperands &o, unsigned i) {
            return o.unit.test(o.instruction.immediate, bytes,
                               o.reg.lane(bytes, i), o.rm.lane(bytes, i));
        });
    const unsigned round = 0x0f3a08 + (bytes == 8) + 2 * (shape.lanes == 1);
    table[{0x66, round}] = eachLane(shape, [=](SseOperands &o, unsigned i) {
        return o.unit.integral(o.instruction.immediate, bytes,
                               o.rm.lane(bytes, i));
    });
}

Vector
dotProduct(SseOperands &o, Shape shape)
{
    const unsigned bytes = shape.bytes, chosen = o.instruction.immediate;
    std::array<Word, 4> terms{};
    for (unsigned i = 0; i < shape.lanes; ++i) {
        if (chosen >> (4 + i) & 1)
            terms[i] = o.unit.apply(Arithmetic::Multiply, bytes,
                                    o.reg.lane(bytes, i), o.rm.lane(bytes, i));
    }
    const auto add = [&](Word a, Word b) {
        return o.unit.apply(Arithmetic::Add, bytes, a, b);
    };
    Word sum = add(terms[0], terms[1]);
    if (shape.lanes == 4)
        sum = add(sum, add(terms[2], terms[3]));
    Vector result;
    for (unsigned i = 0; i < shape.lanes; ++i)
        result.setLane(bytes, i, chosen >> i & 1 ? sum : 0);
    return result;
}

/** Those that have only packed forms, and the comparisons of their prefix. */
void
addAcrossLanes(SseTable &table, Shape shape)
{
    const unsigned bytes = shape.bytes, prefix = bytes == 4 ? 0xf2 : 0x66;
    for (const unsigned opcode : {0x0f7c, 0x0f7d}) {
        table[{prefix, opcode}] =
            eachLane(shape, [=](SseOperands &o, unsigned i) {
                const Vector &from = 2 * i < shape.lanes ? o.reg : o.rm;
                const unsigned first = 2 * i % shape.lanes;
                return o.unit.apply(
                    opcode & 1 ? Arithmetic::Subtract : Arithmetic::Add, bytes,
                    from.lane(bytes, first), from.lane(bytes, first + 1));
            });
    }
    table[{prefix, 0x0fd0}] = eachLane(shape, [=](SseOperands &o, unsigned i) {
        return o.unit.apply(i % 2 ? Arithmetic::Add : Arithmetic::Subtract,
                            bytes, o.reg.lane(bytes, i), o.rm.lane(bytes, i));
    });
    table[{0x66, 0x0f3a40 + (bytes == 8)}] = {
        [=](SseOperands &o) { return dotProduct(o, shape); }};
    for (const unsigned opcode : {0x0f2e, 0x0f2f}) {
        const auto run = [=](SseOperands &o) {
            o.flags = o.unit.order(opcode & 1, bytes, o.reg.low, o.rm.low);
            return Vector{};
        };
        table[{shape.prefix, opcode}] = {
            run, bytes, Place::Xmm, Place::Xmm, SseOperation::Target::Nothing,
            true};
    }
}

void
addConversions(SseTable &table)
{
    struct Row
    {
        unsigned prefix, opcode;
        Conversion how;
        /** A size of 0 is the instruction's operand size. */
        unsigned from, to, lanes;
        /** The result's other lanes keep their values. */
        bool merges = false;
        Place reg = Place::Xmm, rm = Place::Xmm;
    };
    constexpr Place Xmm = Place::Xmm, Mmx = Place::Mmx, Gpr = Place::Gpr;
    constexpr Conversion Resize = Conversion::Resize,
                         FromInteger = Conversion::FromInteger,
                         ToInteger = Conversion::ToInteger,
                         Truncate = Conversion::Truncate;
    const std::initializer_list<Row> rows{
        {0x00, 0x0f2a, FromInteger, 4, 4, 2, true, Xmm, Mmx},
        {0x66, 0x0f2a, FromInteger, 4, 8, 2, false, Xmm, Mmx},
        {0xf3, 0x0f2a, FromInteger, 0, 4, 1, true, Xmm, Gpr},
        {0xf2, 0x0f2a, FromInteger, 0, 8, 1, true, Xmm, Gpr},
        {0x00, 0x0f2c, Truncate, 4, 4, 2, false, Mmx},
        {0x66, 0x0f2c, Truncate, 8, 4, 2, false, Mmx},
        {0xf3, 0x0f2c, Truncate, 4, 0, 1, false, Gpr},
        {0xf2, 0x0f2c, Truncate, 8, 0, 1, false, Gpr},
        {0x00, 0x0f2d, ToInteger, 4, 4, 2, false, Mmx},
        {0x66, 0x0f2d, ToInteger, 8, 4, 2, false, Mmx},
        {0xf3, 0x0f2d, ToInteger, 4, 0, 1, false, Gpr},
        {0xf2, 0x0f2d, ToInteger, 8, 0, 1, false, Gpr},
        {0x00, 0x0f5a, Resize, 4, 8, 2},
        {0x66, 0x0f5a, Resize, 8, 4, 2},
        {0xf3, 0x0f5a, Resize, 4, 8, 1, true},
        {0xf2, 0x0f5a, Resize, 8, 4, 1, true},
        {0x00, 0x0f5b, FromInteger, 4, 4, 4},
        {0x66, 0x0f5b, ToInteger, 4, 4, 4},
        {0xf3, 0x0f5b, Truncate, 4, 4, 4},
        {0x66, 0x0fe6, Truncate, 8, 4, 2},
        {0xf3, 0x0fe6, FromInteger, 4, 8, 2},
        {0xf2, 0x0fe6, ToInteger, 8, 4, 2},
    };
    for (const Row &row : rows) {
        const auto run = [row](SseOperands &o) {
            const unsigned size = o.instruction.operandBytes,
                           from = row.from ? row.from : size,
                           to = row.to ? row.to : size;
            Vector result = row.merges ? o.reg : Vector{};
            for (unsigned i = 0; i < row.lanes; ++i)
                result.setLane(
                    to, i,
                    o.unit.convert(row.how, from, to, o.rm.lane(from, i)));
            return result;
        };
        table[{row.prefix, row.opcode}] = {run, row.from * row.lanes, row.reg,
                                           row.rm};
    }
}

} // anonymous namespace

void
addFloatingOperations(SseTable &table)
{
    for (const Shape shape : {Ps, Pd, Ss, Sd})
        addLanewise(table, shape);
    for (const Shape shape : {Ps, Pd})
        addAcrossLanes(table, shape);
    addConversions(table);
}

} // namespace xpc::x86
