#include "embedded/isa/decoder.hh"

#include <cstring>
#include <stdexcept>

#include "embedded/isa/own_micro_ops.hh"

namespace xpc
{

Decoder::Decoder(Isa isa, const Settings &settings,
                 const InstructionSet &instructions,
                 const CoreDescription &core)
    : isa(isa), guest(guestIsaOf(isa)), settings(settings),
      instructions(instructions), core(core)
{
    if (!guest.classify)
        return;
    if (cs_open(guest.capstoneArch, guest.capstoneMode, &capstone) !=
        CS_ERR_OK)
        throw std::runtime_error("Capstone does not support this ISA");
    cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);
    insn = cs_malloc(capstone);

    const unsigned count = guest.capstoneRegisters;
    slots.assign(count, -1);
    for (unsigned reg = 1; reg < count; ++reg) {
        const char *name = cs_reg_name(capstone, reg);
        if (const auto slot =
                name && *name ? guest.slotOf(name) : std::nullopt)
            slots[reg] = static_cast<int>(*slot);
    }
}

Decoder::~Decoder()
{
    if (!insn)
        return;
    cs_free(insn, 1);
    cs_close(&capstone);
}

const Op &
Decoder::decode(const std::string &bytes)
{
    const auto known = ops.find(bytes);
    return known != ops.end()
               ? known->second
               : ops.emplace(bytes, completed(describe(bytes))).first->second;
}

const Op &
Decoder::decode(const StandIn &inst)
{
    const auto [known, fresh] = standIns.try_emplace(&inst);
    if (fresh)
        known->second =
            completed(splitStandIn(inst, core.threadPointerFlushes));
    return known->second;
}

Op
Decoder::completed(Op op) const
{
    if (op.kind == Op::Kind::Syscall || op.kind == Op::Kind::M5op) {
        op.microOps.clear();
        op.add(Work::Alu).fences = MicroOp::NotSpeculative;
        op.serializing = false;
    }
    for (MicroOp &micro : op.microOps) {
        if (micro.order == MicroOp::Order::OldestAndDrained)
            micro.fences |= MicroOp::NotSpeculative;
    }
    if (core.foldsConstants && op.kind != Op::Kind::Engine)
        op.foldConstants();
    return op;
}

Op
Decoder::describe(const std::string &bytes)
{
    Op op;
    std::memcpy(&op.word, bytes.data(),
                std::min(bytes.size(), sizeof(op.word)));
    if (const auto encoding = instructions.decode(op.word)) {
        op.length = instructions[encoding->opcode].bytes;
        op.kind = Op::Kind::Engine;
        splitProgram(instructions[encoding->opcode], *encoding, op);
        return op;
    }
    if (decodeM5op(isa, op.word)) {
        op.kind = Op::Kind::M5op;
        return op;
    }

    const auto *code = reinterpret_cast<const std::uint8_t *>(bytes.data());
    std::size_t size = bytes.size();
    Word address = 0;
    if (!insn || !cs_disasm_iter(capstone, &code, &size, &address, insn)) {
        op.kind = Op::Kind::Illegal;
        op.length = bytes.size();
        guest.emulate(bytes, settings, op);
        return op;
    }
    op.length = insn->size;

    cs_regs read{}, written{};
    std::uint8_t reads = 0, writes = 0;
    cs_regs_access(capstone, insn, read, &reads, written, &writes);
    Disassembly from{*insn, slots};
    for (unsigned i = 0; i < reads; ++i)
        from.addTo(from.reads, read[i]);
    for (unsigned i = 0; i < writes; ++i)
        from.addTo(from.writes, written[i]);
    guest.classify(from, op);
    op.unusual = op.repeats || op.quotient || op.writesThreadPointer;
    guest.emulate(bytes.substr(0, op.length), settings, op);
    return op;
}

} // namespace xpc
