#include <cctype>

#include "embedded/isa/guest_isa.hh"

namespace xpc
{

namespace
{

constexpr unsigned Rsp = 4;

std::optional<unsigned>
slotOf(const std::string &name)
{
    static const std::array<std::array<std::string, 5>, 8> legacy{{
        {"rax", "eax", "ax", "al", "ah"},
        {"rcx", "ecx", "cx", "cl", "ch"},
        {"rdx", "edx", "dx", "dl", "dh"},
        {"rbx", "ebx", "bx", "bl", "bh"},
        {"rsp", "esp", "sp", "spl"},
        {"rbp", "ebp", "bp", "bpl"},
        {"rsi", "esi", "si", "sil"},
        {"rdi", "edi", "di", "dil"},
    }};
    for (unsigned number = 0; number < legacy.size(); ++number) {
        const auto &names = legacy[number];
        if (std::find(names.begin(), names.end(), name) != names.end())
            return number;
    }
    if (name == "rflags" || name == "eflags" || name == "flags")
        return slot::Flags;
    if (name.size() > 1 && name[0] == 'r' && std::isdigit(name[1]))
        return std::stoul(name.substr(1));
    if (startsWith(name.c_str(), {"xmm"}))
        return slot::Vector + std::stoul(name.substr(3)) % 16;
    if (startsWith(name.c_str(), {"st(", "fp", "mm"}))
        return slot::Vector + 16;
    return {};
}

bool
inGroup(const cs_insn &insn, unsigned group)
{
    const std::uint8_t *groups = insn.detail->groups;
    return std::count(groups, groups + insn.detail->groups_count, group) != 0;
}

Branch
branchOf(const cs_insn &insn)
{
    if (insn.id == X86_INS_CALL || insn.id == X86_INS_RET)
        return insn.id == X86_INS_CALL ? Branch::Call : Branch::Return;
    if (insn.id == X86_INS_JMP)
        return Branch::Jump;
    return inGroup(insn, X86_GRP_JUMP) ? Branch::Conditional : Branch::None;
}

Unit
unitOf(const cs_insn &insn, const Op &op)
{
    if (usesVectors(op))
        return Unit::Float;
    if (insn.id == X86_INS_DIV || insn.id == X86_INS_IDIV)
        return Unit::Divide;
    const bool multiplies = insn.id == X86_INS_MUL || insn.id == X86_INS_IMUL;
    return multiplies ? Unit::Multiply : Unit::Alu;
}

/** Counts micro-ops as gem5's microcode does, for the common forms. */
void
classify(const cs_insn &insn, const std::vector<int> &slots, Op &op)
{
    const cs_x86 &detail = insn.detail->x86;
    if (insn.id == X86_INS_SYSCALL)
        op.kind = Op::Kind::Syscall;
    else if (inGroup(insn, X86_GRP_PRIVILEGE) || inGroup(insn, X86_GRP_INT))
        op.kind = Op::Kind::Illegal;
    op.branch = branchOf(insn);
    op.unit = unitOf(insn, op);
    op.repeats =
        startsWith(insn.mnemonic, {"rep"}) && op.branch == Branch::None;
    op.serializing = insn.id == X86_INS_CPUID;

    bool memory = false;
    unsigned helpers = 0; // micro-ops that fetch an immediate, or the PC
    for (unsigned i = 0; i < detail.op_count; ++i) {
        const cs_x86_op &operand = detail.operands[i];
        helpers += operand.type == X86_OP_IMM;
        if (operand.type != X86_OP_MEM)
            continue;
        helpers += operand.mem.base == X86_REG_RIP;
        memory = insn.id != X86_INS_LEA && insn.id != X86_INS_NOP;
        for (const auto reg : {operand.mem.base, operand.mem.index}) {
            if (slots[reg] >= 0)
                op.addressReads.add(slots[reg]);
        }
    }
    op.barrier = detail.prefix[0] == X86_PREFIX_LOCK ||
                 insn.id == X86_INS_MFENCE ||
                 (insn.id == X86_INS_XCHG && memory);

    const bool stack = insn.id == X86_INS_PUSH || insn.id == X86_INS_POP ||
                       op.branch == Branch::Call ||
                       op.branch == Branch::Return;
    if (stack) {
        op.addressReads.add(Rsp);
        op.steps = Rsp;
    }
    const bool moves = startsWith(insn.mnemonic, {"mov", "push"});
    const bool from_immediate = moves && !memory && helpers != 0;
    const bool relative =
        op.branch != Branch::None && op.branch != Branch::Return;
    op.computes = helpers + relative + (usesVectors(op) && !memory) +
                  !(moves && (memory || stack || from_immediate));
}

} // anonymous namespace

const GuestIsa &
x86Isa()
{
    static const GuestIsa isa{
        UC_ARCH_X86,
        UC_MODE_64,
        CS_ARCH_X86,
        CS_MODE_64,
        15,
        {UC_X86_REG_RAX, UC_X86_REG_RCX, UC_X86_REG_RDX, UC_X86_REG_RBX,
         UC_X86_REG_RSP, UC_X86_REG_RBP, UC_X86_REG_RSI, UC_X86_REG_RDI,
         UC_X86_REG_R8, UC_X86_REG_R9, UC_X86_REG_R10, UC_X86_REG_R11,
         UC_X86_REG_R12, UC_X86_REG_R13, UC_X86_REG_R14, UC_X86_REG_R15},
        UC_X86_REG_RIP,
        UC_X86_REG_FS_BASE,
        UC_X86_REG_EFLAGS,
        [](uc_engine *uc) {
            // As Linux leaves them: every exception masked, an empty x87
            // stack.
            const Word mxcsr = 0x1f80, control = 0x37f, tags = 0xffff;
            uc_reg_write(uc, UC_X86_REG_MXCSR, &mxcsr);
            uc_reg_write(uc, UC_X86_REG_FPCW, &control);
            uc_reg_write(uc, UC_X86_REG_FPTAG, &tags);
        },
        slotOf,
        classify,
        [](std::uint32_t vector) {
            return vector == 0 ? Cause::Arithmetic : Cause::Illegal;
        }};
    return isa;
}

} // namespace xpc
