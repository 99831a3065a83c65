#include "arch/x86/insts/microop_args.hh"
#include "arch/x86/insts/microregop.hh"
#include "arch/x86/xpc/late_flags.hh"
#include "arch/x86/xpc/microcode.hh"
#include "sim/xpc/isa/sse_lanes.hh"

namespace xpc::x86
{

namespace
{

unsigned
sizeOf(const gem5::StaticInst &op)
{
    return dynamic_cast<const stock::RegOpBase &>(op).dataSize;
}

/** Whether it is ah, ch, dh or bh. */
bool
isHighByte(const gem5::RegId &reg)
{
    return reg.index() & stock::IntFoldBit;
}

/** A source's low bytes, or else its high byte. */
Word
picked(const Run &run, int source, unsigned bytes)
{
    const bool high = isHighByte(run.op.srcRegIdx(source));
    return run.get(source) >> (high ? 8 : 0) & laneMask(bytes);
}

/** In place of the slli by which idiv finds an operand's sign. */
MicroOp::Body
takingSign(unsigned bytes)
{
    return [bytes](const Run &run) {
        constexpr int Carry = 4; // of slli's results
        const bool negative = picked(run, 0, bytes) >> (8 * bytes - 1);
        run.set(Carry, negative ? stock::ECFBit : 0);
    };
}

/** gem5's idiv takes the sign of a high byte from the low one. The dividend's
 * is in ah. */
void
signHighBytes(Microcode &code)
{
    for (std::size_t at = 0; at < code.ops.size(); ++at) {
        const gem5::StaticInstPtr op = code.ops[at];
        if (op->getName() == "slli" && isHighByte(op->srcRegIdx(0)))
            code.replace(at, takingSign(1));
    }
}

/** gem5 loads idiv's divisor over half of its dividend. It gets a register of
 * its own, and the micro-ops that use it are otherwise the same. */
void
separateDivisor(Microcode &code)
{
    const gem5::RegId divisor = stock::intRegMicro(8);
    const unsigned bytes = sizeOf(*code.ops[code.find("div1")]);
    const auto load = static_cast<int>(code.find("ld"));
    const std::vector rest(code.ops.begin() + load + 1, code.ops.end());
    code.ops.resize(load - (code.find("rdip") < code.ops.size()));
    code.addAccess(Access::Load, divisor, 0, bytes);
    const std::size_t first = code.ops.size();
    code.ops.insert(code.ops.end(), rest.begin(), rest.end());

    const MicroOp::Body sign = takingSign(bytes);
    const auto negate = [](const Run &run) { run.set(0, -run.get(1)); };
    const auto magnitude = [=](const Run &run) {
        run.set(0, run.get(run.get(1) >> (8 * bytes - 1) ? 0 : 1));
    };
    code.replace(first, sign).readingInstead(0, divisor);
    code.replace(first + 1, negate).readingInstead(1, divisor);
    code.replace(first + 2, magnitude).readingInstead(1, divisor);
    code.replace(code.ops.size() - 4, sign).readingInstead(0, divisor);
}

/**
 * gem5 divides magnitudes, and lets a quotient overflow. From v25.1 on it also
 * faults on some that fit, of 8 and 16 bits.
 */
void
checkQuotient(Microcode &code)
{
    AddOn &add_on = code.addOn;
    const std::size_t first = code.find("div1"), last = code.find("divq");
    const gem5::StaticInstPtr start = code.ops[first];
    const unsigned bytes = sizeOf(*start);
    code.replace(first, [=, &add_on](const Run &run) {
        return picked(run, 0, bytes) >= picked(run, 1, bytes)
                   ? divideError(add_on, run.tc())
                   : start->execute(run.xc, run.trace);
    });

    // idiv has shifted out the divisor's sign, and then the dividend's.
    RegIds signs;
    for (std::size_t i = 0; i < first; ++i) {
        if (code.ops[i]->getName() == "slli")
            signs.push_back(code.ops[i]->srcRegIdx(0));
    }
    const int more = code.ops[last]->numSrcRegs();
    const auto finish = [=, &add_on](const Run &run) -> gem5::Fault {
        const Word quotient = run.get(more - 1), most = laneMask(bytes) >> 1;
        if (!signs.empty()) {
            const bool negative = (picked(run, more, bytes) ^
                                   picked(run, more + 1, bytes)) > most;
            if (quotient > most + negative)
                return divideError(add_on, run.tc());
        }
        run.set(0, (bytes < 4 ? run.get(0) & ~laneMask(bytes) : 0) | quotient);
        return gem5::NoFault;
    };
    code.replace(last, finish).reading(signs);
}

/** gem5 clears a register that it exchanges with itself, and takes 0x90 for
 * nop even where REX names r8. */
void
exchange(Microcode &code, unsigned first, unsigned second, unsigned bytes)
{
    const RegIds both{stock::intRegClass[first], stock::intRegClass[second]};
    const Word moved = laneMask(bytes), kept = bytes < 4 ? ~moved : 0;
    code.startAfresh();
    code.add("xchg", gem5::IntAluOp, both, both, [=](const Run &run) {
        const Word a = run.get(0), b = run.get(1);
        run.set(0, (a & kept) | (b & moved));
        run.set(1, (b & kept) | (a & moved));
    });
}

/** Two flags of gem5's microcode lie where RFLAGS has reserved bits. */
void
hideMicrocodeFlags(Microcode &code)
{
    code.replace("rflags", [](const gem5::StaticInst &op) {
        return [sources = op.numSrcRegs()](const Run &run) {
            Word flags = 2;
            for (int i = 0; i < sources; ++i) {
                const gem5::RegId &reg = run.op.srcRegIdx(i);
                if (reg.is(gem5::MiscRegClass))
                    flags |= run.xc->readMiscRegOperand(&run.op, i);
                else if (reg.is(gem5::CCRegClass))
                    flags |= run.get(i);
            }
            run.set(0, flags & ~Word{stock::ECFBit | stock::EZFBit});
        };
    });
}

/** Of ah, ch, dh or bh, where gem5 takes the flags from the low byte. */
void
shiftHighByte(Microcode &code)
{
    const Instruction &instruction = code.instruction;
    const gem5::RegId reg = stock::intRegClass[instruction.rm() - 4];
    const auto body = [instruction](const Run &run) {
        const unsigned how = instruction.digit(),
                       count =
                           (instruction.opcode == 0xc0 ? instruction.immediate
                            : instruction.opcode == 0xd0 ? 1
                                                         : run.get(1)) %
                           32;
        Word value = run.get(0) >> 8 & 0xff, flags = run.get(2) | run.get(3);
        for (unsigned i = 0; i < count; ++i) {
            const bool right = how & 1;
            const Word out = right ? value & 1 : value >> 7,
                       in = how < 2    ? out
                            : how < 4  ? flags & CarryFlag
                            : how == 7 ? value >> 7
                                       : 0;
            const Word next =
                right ? value >> 1 | in << 7 : (value << 1 | in) & 0xff;
            flags = (flags & ~(CarryFlag | OverflowFlag)) | out |
                    ((value ^ next) & 0x80 ? OverflowFlag : 0);
            value = next;
            if (how >= 4)
                flags = (flags & (CarryFlag | OverflowFlag)) |
                        (value & SignFlag) | (value ? 0 : ZeroFlag) |
                        (__builtin_parityll(value) ? 0 : ParityFlag);
        }
        run.set(0, (run.get(0) & ~Word{0xff00}) | value << 8);
        run.setFlags(1, flags);
    };
    code.startAfresh();
    code.add("shift", gem5::IntAluOp, {reg, stock::int_reg::Rcx}, {reg}, body)
        .reading(statusRegisters())
        .writing(statusRegisters());
}

/** Which of a shift's sources is cl. */
int
sourceOfCount(const gem5::StaticInst &shift)
{
    int cl = 0;
    while (shift.srcRegIdx(cl) != stock::int_reg::Rcx)
        ++cl;
    return cl;
}

/** sar of 8 or 16 bits, by more than it has. */
void
fillWithSign(Microcode &code)
{
    const std::size_t at = std::min(code.find("sra"), code.find("srai"));
    if (at == code.ops.size() || sizeOf(*code.ops[at]) >= 4)
        return;
    const gem5::StaticInstPtr shift = code.ops[at];
    const Word bytes = sizeOf(*shift), constant = code.instruction.immediate;
    const bool by_cl = shift->getName() == "sra";
    const int cl = by_cl ? sourceOfCount(*shift) : 0;
    code.replace(at, [=](const Run &run) {
        const Word value = run.get(0), count = by_cl ? run.get(cl) : constant;
        shift->execute(run.xc, run.trace);
        if (count % 32 <= 8 * bytes)
            return;
        const bool negative = signedLane(value, bytes) < 0;
        run.set(0,
                negative ? value | laneMask(bytes) : value & ~laneMask(bytes));
        run.setFlags(1, ParityFlag |
                            (negative ? SignFlag | CarryFlag : ZeroFlag));
    });
}

/**
 * A shift by 0 leaves the flags, but gem5's never reads the carry. Where the
 * count is in cl, a new source would slow every shift. So the carry comes from
 * the retired registers, and on O3 only when the shift retires.
 */
void
keepFlagsOfEmptyShift(Microcode &code)
{
    const Instruction &instruction = code.instruction;
    const unsigned opcode = instruction.opcode,
                   counts = instruction.operandBytes == 8 && opcode != 0xc0 &&
                                    opcode != 0xd2
                                ? 64
                                : 32;
    const bool by_cl = (opcode | 1) == 0xd3 || (opcode | 8) == 0x0fad,
               by_constant = (opcode | 1) == 0xc1 || (opcode | 8) == 0x0fac;
    if (!by_cl && (!by_constant || instruction.immediate % counts != 0))
        return;
    for (std::size_t at = 0; at < code.ops.size(); ++at) {
        const gem5::StaticInstPtr shift = code.ops[at];
        int carry = 0;
        while (carry < shift->numDestRegs() &&
               shift->destRegIdx(carry) != stock::cc_reg::Cfof)
            ++carry;
        if (carry == shift->numDestRegs())
            continue;
        if (!by_cl) {
            const auto body = [=](const Run &run) {
                const Word old = run.get(shift->numSrcRegs());
                shift->execute(run.xc, run.trace);
                run.set(carry, old);
            };
            code.replace(at, body).reading({stock::cc_reg::Cfof});
            continue;
        }
        code.replace(at, [=, cl = sourceOfCount(*shift),
                          late = code.lateFlags](const Run &run) {
            const bool empty = run.get(cl) % counts == 0;
            const Word old = late ? 0 : run.tc()->getReg(stock::cc_reg::Cfof);
            shift->execute(run.xc, run.trace);
            if (empty && late)
                late->keep(run.xc, carry);
            else if (empty)
                run.set(carry, old);
        });
    }
}

/**
 * gem5 runs tzcnt as bsf, which compilers count on, so it keeps that shape.
 * The test for zero now sets tzcnt's flags and its result for zero, and the
 * branch past the search goes by the carry.
 */
void
countTrailingZeros(Microcode &code)
{
    const unsigned bytes = code.instruction.operandBytes;
    const std::size_t test = code.find("and");
    const int more = code.ops[test]->numDestRegs();
    const auto body = [=](const Run &run) {
        const Word value = run.get(0) & laneMask(bytes);
        run.set(0, value);
        run.set(1, value & 1 ? ZeroFlag : 0);
        run.set(more, value ? 0 : CarryFlag);
        run.set(more + 1, Word{8} * bytes);
    };
    code.replace(test, body)
        .writing(
            {stock::cc_reg::Cfof, stock::intRegClass[code.instruction.reg()]});
    code.replace("br", [](const gem5::StaticInst &op) {
        return [end = dynamic_cast<const stock::UpcOp &>(op).target](
                   const Run &run) {
            auto pc = run.xc->pcState().as<stock::PCState>();
            if (run.get(1) & CarryFlag)
                pc.nupc(end);
            run.xc->pcState(pc);
        };
    });
}

// gem5 tries the address before the stack pointer has moved, with a store of
// nothing. O3 forwards its zeros to a later load from there.
void
popOntoStack(Microcode &code)
{
    using stock::int_reg::Rsp;
    const unsigned bytes = code.instruction.operandBytes == 2 ? 2 : 8;
    code.ops.resize(1);
    code.addAccess(Access::Store, stock::intRegMicro(1), bytes, bytes);
    code.add("addi", gem5::IntAluOp, {Rsp}, {Rsp},
             [bytes](const Run &run) { run.set(0, run.get(0) + bytes); });
}

bool
isBasedOnStack(const stock::ExtMachInst &emi)
{
    return emi.modRM.mod != 3 && emi.modRM.rm == 4 && emi.sib.base == 4 &&
           !emi.rex.b;
}

} // anonymous namespace

void
correctIntegers(Microcode &code)
{
    const Instruction &instruction = code.instruction;
    const unsigned opcode = instruction.opcode;
    const bool in_program = code.emi.mode.cpl != 0;
    if (code.emi.legacy.lock)
        return;
    if (opcode == 0x90 && (instruction.rex & 1) && instruction.prefix != 0xf3)
        exchange(code, 0, 8, instruction.operandBytes);
    if ((opcode | 1) == 0x87 && !instruction.hasMemory() &&
        instruction.reg() == instruction.rm())
        exchange(code, instruction.reg(), instruction.reg(),
                 opcode & 1 ? instruction.operandBytes : 1);
    if (opcode == 0x9c && in_program)
        hideMicrocodeFlags(code);
    if (opcode == 0x8f && instruction.digit() == 0 && isBasedOnStack(code.emi))
        popOntoStack(code);
    // pop checks an address that is relative to the PC as if it were not.
    if (opcode == 0x8f && code.find("rdip") == 0 &&
        code.find("cda") < code.ops.size()) {
        code.ops.erase(code.ops.begin() + static_cast<int>(code.find("cda")));
        code.copy(0);
    }
    if ((opcode == 0xc0 || (opcode | 2) == 0xd2) &&
        instruction.namesHighByte()) {
        shiftHighByte(code);
    } else {
        if (instruction.digit() == 7 &&
            ((opcode | 1) == 0xc1 || (opcode | 1) == 0xd3))
            fillWithSign(code);
        keepFlagsOfEmptyShift(code);
    }
    if ((opcode | 1) == 0xf7 && instruction.digit() == 7 &&
        instruction.hasMemory())
        separateDivisor(code);
    if (opcode == 0xf6 && instruction.digit() == 7)
        signHighBytes(code);
    if (code.find("divq") < code.ops.size())
        checkQuotient(code);
    if (opcode == 0x0fbc && in_program && instruction.prefix == 0xf3 &&
        code.find("br") < code.ops.size())
        countTrailingZeros(code);
}

} // namespace xpc::x86
