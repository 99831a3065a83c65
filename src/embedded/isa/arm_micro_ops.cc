// Splits AArch64's instructions as gem5 does.

#include "embedded/isa/guest_isa.hh"

namespace xpc
{

namespace
{

constexpr unsigned LinkRegister = 30;

Branch
branchOf(std::uint32_t word)
{
    if ((word & 0x7c000000) == 0x14000000)
        return word >> 31 ? Branch::Call : Branch::Jump;
    if ((word & 0x7c000000) == 0x34000000 || word >> 24 == 0x54)
        return Branch::Conditional;
    if ((word & 0xfe000000) != 0xd6000000)
        return Branch::None;
    const unsigned form = word >> 21 & 3;
    return form == 2   ? Branch::Return
           : form == 1 ? Branch::Call
                       : Branch::Jump;
}

/** Unicorn runs at EL1, so what EL0 may not do is refused here. */
void
system(const Disassembly &from, Op &op)
{
    const unsigned id = from.insn.id;
    const bool for_el0 = (op.word >> 16 & 7) == 3;
    if (id == ARM64_INS_SVC)
        op.kind = Op::Kind::Syscall;
    else if (op.word >> 24 == 0xd4 || !for_el0)
        op.kind = Op::Kind::Illegal;
    op.writesThreadPointer = op.word >> 5 == 0xd51bd040 >> 5;
    op.serializing = id == ARM64_INS_ISB || id == ARM64_INS_DSB ||
                     (id == ARM64_INS_MSR && !op.writesThreadPointer);
    const unsigned rt = op.word & 31;
    if (id == ARM64_INS_DMB || id == ARM64_INS_DSB)
        op.add(Work::Barrier);
    else if (op.word >> 5 == 0xd50b7420 >> 5) // dc zva
        op.add(Work::Store, {rt}).size = 64;
    else if (id == ARM64_INS_MRS && rt != 31)
        op.add(Work::Alu, {}, {rt});
    else
        op.add(Work::Alu);

    std::uint8_t &fences = op.microOps.back().fences;
    if (id == ARM64_INS_MSR)
        fences |= MicroOp::NotSpeculative;
    if (op.serializing && id != ARM64_INS_ISB)
        fences |= MicroOp::DrainsAfter;
}

/** The registers of a load or a store. */
struct Operands
{
    Sources address;
    /** The first two, and the status of a store-exclusive. */
    std::vector<int> data;
    Results status;
    unsigned bytes = 0;

    explicit Operands(const Disassembly &from)
    {
        const cs_arm64 &detail = from.insn.detail->arm64;
        for (unsigned i = 0; i < detail.op_count; ++i) {
            const cs_arm64_op &operand = detail.operands[i];
            if (operand.type == ARM64_OP_MEM) {
                from.addTo(address, operand.mem.base);
                from.addTo(address, operand.mem.index);
                break;
            }
            if (operand.type == ARM64_OP_REG && i == 0 &&
                from.is({"stx", "stlx"}))
                from.addTo(status, operand.reg);
            else if (operand.type == ARM64_OP_REG)
                data.push_back(from.slots[operand.reg]);
        }
    }
};

/** The bytes of each register. */
unsigned
registerBytes(std::uint32_t word, bool pair, bool structure)
{
    const bool vector = (word >> 26 & 1) != 0;
    if (structure)
        return word >> 30 & 1 ? 16 : 8;
    if (pair)
        return vector ? 4 << (word >> 30) : 4 << (word >> 31);
    return vector && (word >> 23 & 1) ? 16 : 1 << (word >> 30);
}

void
access(const Disassembly &from, Op &op)
{
    const bool pair = (op.word & 0x3a000000) == 0x28000000,
               structure = (op.word & 0xbe000000) == 0x0c000000;
    const bool store = from.is({"st"});
    const Operands operands(from);
    const unsigned bytes = registerBytes(op.word, pair, structure);
    Sources address = operands.address;
    if (pair) {
        op.add(Work::Alu, address, {slot::Temporary});
        address = {slot::Temporary};
    }
    if (from.is({"stl"}))
        op.add(Work::Barrier);

    // A load moves up to 16 bytes, and a store up to 8.
    const unsigned total = bytes * std::max<unsigned>(operands.data.size(), 1);
    const unsigned piece = std::min(total, store ? 8U : 16U);
    for (unsigned offset = 0; offset < total; offset += piece) {
        MicroOp &micro =
            op.add(store ? Work::Store : Work::Load, address, operands.status);
        micro.size = piece;
        micro.offset = offset;
        for (unsigned i = offset / bytes;
             i * bytes < offset + piece && i < operands.data.size(); ++i) {
            if (operands.data[i] >= 0)
                store ? micro.reads.add(operands.data[i])
                      : micro.writes.add(operands.data[i]);
        }
        if (from.is({"stx", "stlx", "cas", "swp"}))
            micro.order = MicroOp::Order::OldestAndDrained;
        else if (from.is({"ldx", "ldax"}))
            micro.order = MicroOp::Order::Oldest;
    }
    for (const int reg : structure ? operands.data : std::vector<int>{})
        op.add(Work::Vector, {static_cast<unsigned>(reg)},
               {static_cast<unsigned>(reg)});
    if (from.is({"lda"}))
        op.add(Work::Barrier);
    if (from.insn.detail->arm64.writeback && operands.address.size())
        op.add(Work::Alu, {operands.address[0]}, {operands.address[0]});
}

Work
workOf(const Disassembly &from, std::uint32_t word)
{
    if (!from.usesVectors()) {
        if (from.is({"sdiv", "udiv"}))
            return Work::Divide;
        if ((word >> 24 & 0x1f) == 0x1b)
            return (word & 0x7fe08000) == 0x1b000000 ? Work::MultiplyAdd
                                                     : Work::Multiply;
        return (word & 0x3fe00800) == 0x1a800000 ? Work::Select : Work::Alu;
    }
    if ((word & 0xffa0fc00) == 0x1e201800)
        return word >> 22 & 1 ? Work::FloatDivide64 : Work::FloatDivide32;
    if ((word & 0xffa00000) == 0x1f000000)
        return Work::FloatMultiplyAdd;
    if (word >> 24 == 0x1f)
        return Work::FloatMultiplySubtract;
    if ((word & 0xffbffc00) == 0x1e204000)
        return Work::FloatMove;
    if ((word & 0x7f000000) != 0x1e000000)
        return (word & 0x8f20fc00) == 0x0e208400 ? Work::VectorAdd
                                                 : Work::Vector;
    return from.is({"fmul", "fnmul"})                   ? Work::FloatMultiply
           : from.is({"fsqrt"})                         ? Work::FloatRoot
           : from.is({"fmov", "fabs", "fneg", "frint"}) ? Work::FloatOther
                                                        : Work::Float;
}

/** Capstone's own lists are wrong for aliases, such as cmp, lsl and ret. */
void
compute(const Disassembly &from, Op &op)
{
    const cs_arm64 &detail = from.insn.detail->arm64;
    const bool compares =
        from.is({"cmp", "cmn", "tst", "ccm", "fcmp", "fccmp"});
    const bool has_result = !compares && op.branch == Branch::None;
    const bool keeps_result =
        from.is({"movk", "bf", "ins", "ml", "fml", "bsl", "bit", "bif"});
    MicroOp &micro = op.add(workOf(from, op.word));
    for (unsigned i = 0; i < detail.op_count; ++i) {
        const cs_arm64_op &operand = detail.operands[i];
        if (operand.type != ARM64_OP_REG)
            continue;
        if (i == 0 && has_result)
            from.addTo(micro.writes, operand.reg);
        if (i != 0 || !has_result || keeps_result)
            from.addTo(micro.reads, operand.reg);
    }
    if (from.reads.has(slot::Flags) && !from.is({"cb", "tb"}))
        micro.reads.add(slot::Flags);
    if (from.writes.has(slot::Flags))
        micro.writes.add(slot::Flags);
    if (op.branch == Branch::Call)
        micro.writes.add(LinkRegister);
    if (op.branch == Branch::Return && detail.op_count == 0)
        micro.reads.add(LinkRegister);
    if (from.is({"sdiv"}) && micro.writes.size())
        op.quotient = micro.writes[0];
}

} // anonymous namespace

void
classifyArm(const Disassembly &from, Op &op)
{
    op.branch = branchOf(op.word);
    op.indirect = op.word >> 25 == 0xd6 >> 1;
    if (op.word >> 25 == 0xd4 >> 1)
        system(from, op);
    else if (from.insn.id == ARM64_INS_ERET)
        op.kind = Op::Kind::Illegal;
    else if ((op.word & 0x0a000000) == 0x08000000)
        access(from, op);
    else
        compute(from, op);
}

} // namespace xpc
