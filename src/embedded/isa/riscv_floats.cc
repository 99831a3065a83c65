// A register that holds a single has all ones in its upper half, or else
// counts as a NaN. Unicorn knows neither rule. Its fmin and fmax also follow
// an older version of the ISA, where a signalling NaN wins over a number.

#include "embedded/isa/riscv_floats.hh"

#include "embedded/isa/processor.hh"
#include "embedded/wrap.hh"

namespace
{

using xpc::Word;

constexpr Word Box = Word{0xffffffff} << 32, SingleSign = Word{1} << 31;

Word
unboxed(Word value)
{
    constexpr Word QuietNan = 0x7fc00000;
    return value >= Box ? value & ~Box : QuietNan;
}

/** The operand that is a number, if only one is. */
Word
numberOr(Word result, Word a, Word b, Word sign, Word infinity)
{
    const bool first = (a & ~sign) <= infinity,
               second = (b & ~sign) <= infinity;
    return first == second ? result : first ? a : b;
}

} // anonymous namespace

#define HELPER(name, body, ...)                             \
    WRAP(helper_##name##_riscv64, Word, __VA_ARGS__)        \
    {                                                       \
        constexpr auto real = real_helper_##name##_riscv64; \
        return body;                                        \
    }
#define TO_SINGLE(name) HELPER(name, Box | real(cpu, a), void *cpu, Word a)
#define FROM_SINGLE(name) \
    HELPER(name, real(cpu, unboxed(a)), void *cpu, Word a)
#define OF_TWO(name, box)                                              \
    HELPER(name, (box) | real(cpu, unboxed(a), unboxed(b)), void *cpu, \
           Word a, Word b)
#define OF_THREE(name)                                                \
    HELPER(name, Box | real(cpu, unboxed(a), unboxed(b), unboxed(c)), \
           void *cpu, Word a, Word b, Word c)
#define SINGLE_EXTREME(name)                                             \
    HELPER(name,                                                         \
           Box | numberOr(real(cpu, unboxed(a), unboxed(b)), unboxed(a), \
                          unboxed(b), SingleSign, 0x7f800000),           \
           void *cpu, Word a, Word b)
#define DOUBLE_EXTREME(name)                                                  \
    HELPER(name,                                                              \
           numberOr(real(cpu, a, b), a, b, Word{1} << 63, Word{0x7ff} << 52), \
           void *cpu, Word a, Word b)

// SConstruct reads the names from these lines.
TO_SINGLE(fcvt_s_w)
TO_SINGLE(fcvt_s_wu)
TO_SINGLE(fcvt_s_l)
TO_SINGLE(fcvt_s_lu)
TO_SINGLE(fcvt_s_d)
FROM_SINGLE(fcvt_w_s)
FROM_SINGLE(fcvt_wu_s)
FROM_SINGLE(fcvt_l_s)
FROM_SINGLE(fcvt_lu_s)
FROM_SINGLE(fcvt_d_s)
HELPER(fclass_s, real(unboxed(a)), Word a)
HELPER(fsqrt_s, Box | real(cpu, unboxed(a)), void *cpu, Word a)
OF_TWO(fadd_s, Box)
OF_TWO(fsub_s, Box)
OF_TWO(fmul_s, Box)
OF_TWO(fdiv_s, Box)
OF_TWO(feq_s, 0)
OF_TWO(flt_s, 0)
OF_TWO(fle_s, 0)
OF_THREE(fmadd_s)
OF_THREE(fmsub_s)
OF_THREE(fnmadd_s)
OF_THREE(fnmsub_s)
SINGLE_EXTREME(fmin_s)
SINGLE_EXTREME(fmax_s)
DOUBLE_EXTREME(fmin_d)
DOUBLE_EXTREME(fmax_d)

void
xpc::riscv::emulateSingleMove(Op &op)
{
    const unsigned form = op.word >> 12 & 7;
    const bool from_integer = (op.word & 0xfff0707f) == 0xf0000053,
               injects_sign = (op.word & 0xfe00007f) == 0x20000053 && form < 3;
    if (!from_integer && !injects_sign)
        return;
    op.kind = Op::Kind::Emulated;
    op.emulate = [=, word = op.word](Processor &processor) {
        const auto field = [&](int at) {
            return static_cast<int>(word >> at & 31);
        };
        const Word first =
                       unboxed(processor.read(UC_RISCV_REG_F0 + field(15))),
                   second =
                       unboxed(processor.read(UC_RISCV_REG_F0 + field(20)));
        const Word sign = form == 0   ? second
                          : form == 1 ? ~second
                                      : first ^ second;
        processor.write(
            UC_RISCV_REG_F0 + field(7),
            Box |
                (from_integer ? processor.read(UC_RISCV_REG_X0 + field(15))
                              : (first & ~SingleSign) | (sign & SingleSign)));
        return std::optional<Exception>();
    };
}
