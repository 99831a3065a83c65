#include <cctype>

#include "embedded/isa/guest_isa.hh"
#include "mem/xpc_engine/registers.hh"

namespace xpc
{

namespace
{

constexpr unsigned LinkRegister = 30;

void
configure(uc_engine *uc)
{
    uc_ctl_set_cpu_model(uc, UC_CPU_ARM64_MAX);
    uc_ctl_set_page_size(uc, PageBytes);
    const Word enable_fp = Word{3} << 20;
    uc_reg_write(uc, UC_ARM64_REG_CPACR_EL1, &enable_fp);
}

std::optional<unsigned>
slotOf(const std::string &name)
{
    if (name == "sp" || name == "wsp")
        return ArmStackPointer;
    if (name == "fp" || name == "lr")
        return name == "fp" ? 29 : 30;
    if (name == "nzcv")
        return slot::Flags;
    if (name.size() < 2 || !std::isdigit(name[1]))
        return {};
    const unsigned number = std::stoul(name.substr(1)) % 32;
    return name[0] == 'x' || name[0] == 'w' ? number : slot::Vector + number;
}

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
classifySystem(const cs_insn &insn, Op &op)
{
    const bool for_el0 = (op.word >> 16 & 7) == 3;
    if (insn.id == ARM64_INS_SVC)
        op.kind = Op::Kind::Syscall;
    else if (op.word >> 24 == 0xd4 || !for_el0)
        op.kind = Op::Kind::Illegal;
    op.barrier = insn.id == ARM64_INS_DMB || insn.id == ARM64_INS_DSB;
    op.serializing = insn.id == ARM64_INS_ISB || insn.id == ARM64_INS_DSB ||
                     insn.id == ARM64_INS_MSR;
}

void
classifyAccess(const cs_insn &insn, const std::vector<int> &slots, Op &op)
{
    const cs_arm64 &detail = insn.detail->arm64;
    const bool store = startsWith(insn.mnemonic, {"st"});
    op.computes = 0;
    op.barrier = startsWith(insn.mnemonic, {"stl", "stx", "cas", "swp"});
    op.reads = op.writes = {};
    for (unsigned i = 0; i < detail.op_count; ++i) {
        const cs_arm64_op &operand = detail.operands[i];
        if (operand.type == ARM64_OP_REG && slots[operand.reg] >= 0) {
            const bool status =
                i == 0 && startsWith(insn.mnemonic, {"stx", "stlx"});
            (store && !status ? op.reads : op.writes).add(slots[operand.reg]);
        }
        if (operand.type != ARM64_OP_MEM)
            continue;
        for (const auto reg : {operand.mem.base, operand.mem.index}) {
            if (slots[reg] >= 0)
                op.addressReads.add(slots[reg]);
        }
        if (detail.writeback && slots[operand.mem.base] >= 0)
            op.steps = slots[operand.mem.base];
    }
}

/** Capstone's own lists are wrong for aliases, such as cmp, lsl and ret. */
void
findDependences(const cs_insn &insn, const std::vector<int> &slots, Op &op)
{
    const cs_arm64 &detail = insn.detail->arm64;
    const auto has_flags = [](const SlotList &list) {
        return std::count(list.begin(), list.end(), slot::Flags) != 0;
    };
    const bool compares = startsWith(
        insn.mnemonic, {"cmp", "cmn", "tst", "ccm", "fcmp", "fccmp"});
    const bool has_result = !compares && op.branch == Branch::None;
    const bool keeps_result =
        startsWith(insn.mnemonic,
                   {"movk", "bf", "ins", "ml", "fml", "bsl", "bit", "bif"});
    SlotList reads, writes;
    for (unsigned i = 0; i < detail.op_count; ++i) {
        const cs_arm64_op &operand = detail.operands[i];
        if (operand.type != ARM64_OP_REG || slots[operand.reg] < 0)
            continue;
        if (i == 0 && has_result)
            writes.add(slots[operand.reg]);
        if (i != 0 || !has_result || keeps_result)
            reads.add(slots[operand.reg]);
    }
    if (has_flags(op.reads) && !startsWith(insn.mnemonic, {"cb", "tb"}))
        reads.add(slot::Flags);
    if (has_flags(op.writes))
        writes.add(slot::Flags);
    if (op.branch == Branch::Call)
        writes.add(LinkRegister);
    if (op.branch == Branch::Return && detail.op_count == 0)
        reads.add(LinkRegister);
    op.reads = reads;
    op.writes = writes;
}

void
classify(const cs_insn &insn, const std::vector<int> &slots, Op &op)
{
    op.branch = branchOf(op.word);
    if (op.word >> 25 != 0xd4 >> 1)
        findDependences(insn, slots, op);
    if (op.word >> 25 == 0xd4 >> 1)
        classifySystem(insn, op);
    else if (insn.id == ARM64_INS_ERET)
        op.kind = Op::Kind::Illegal;
    else if ((op.word & 0x0a000000) == 0x08000000)
        classifyAccess(insn, slots, op);
    else if (startsWith(insn.mnemonic, {"fdiv", "fsqrt"}))
        op.unit = Unit::FloatDivide;
    else if (usesVectors(op))
        op.unit = Unit::Float;
    else if (startsWith(insn.mnemonic, {"sdiv", "udiv"}))
        op.unit = Unit::Divide;
    else if ((op.word >> 24 & 0x1f) == 0x1b)
        op.unit = Unit::Multiply;
}

} // anonymous namespace

const GuestIsa &
armIsa()
{
    static const GuestIsa isa = [] {
        std::vector<int> gprs;
        for (int reg = UC_ARM64_REG_X0; reg <= UC_ARM64_REG_X28; ++reg)
            gprs.push_back(reg);
        gprs.insert(gprs.end(),
                    {UC_ARM64_REG_X29, UC_ARM64_REG_X30, UC_ARM64_REG_SP});
        return GuestIsa{UC_ARCH_ARM64,
                        UC_MODE_ARM,
                        CS_ARCH_ARM64,
                        CS_MODE_ARM,
                        4,
                        gprs,
                        UC_ARM64_REG_PC,
                        UC_ARM64_REG_TPIDR_EL0,
                        UC_ARM64_REG_NZCV,
                        configure,
                        slotOf,
                        classify,
                        [](std::uint32_t) { return Cause::Illegal; }};
    }();
    return isa;
}

} // namespace xpc
