// Splits x86-64's instructions much as gem5's microcode does. A rare one is
// taken to be like its neighbours.

#include "embedded/isa/guest_isa.hh"
#include "embedded/isa/x86_vectors.hh"

namespace xpc
{

namespace
{

constexpr unsigned Rax = 0, Rcx = 1, Rdx = 2, Rsp = 4, Rbp = 5, Rsi = 6,
                   Rdi = 7;
constexpr unsigned Loaded = slot::Temporary, Immediate = slot::Value,
                   Pc = slot::Value + 1, Product = slot::Value + 3;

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

class Splitter
{
  public:
    Splitter(const Disassembly &from, Op &op)
        : from(from), detail(from.insn.detail->x86), op(op), reads(from.reads)
    {
        for (unsigned i = 0; i < detail.op_count; ++i) {
            const cs_x86_op &operand = detail.operands[i];
            immediate |= operand.type == X86_OP_IMM;
            if (operand.type == X86_OP_MEM && from.insn.id != X86_INS_NOP) {
                memory = &operand;
                from.addTo(address, operand.mem.base);
                from.addTo(address, operand.mem.index);
            }
        }
    }

    void split()
    {
        if (memory && memory->mem.base == X86_REG_RIP) {
            op.add(Work::Alu, {}, {Pc});
            address.add(Pc);
        }
        const unsigned id = from.insn.id;
        if (op.branch != Branch::None)
            transfer();
        else if (from.is({"push", "pop", "leave"}) && id != X86_INS_POPCNT)
            stack();
        else if (memory &&
                 (memory->mem.base == X86_REG_RDI ||
                  memory->mem.base == X86_REG_RSI) &&
                 isString())
            string();
        else if (from.usesVectors())
            splitX86Vector(from, memory, address, op);
        else if (id == X86_INS_RDTSC || id == X86_INS_RDTSCP)
            timeStamp();
        else if (id == X86_INS_LEA)
            op.add(Work::Alu, address, from.writes);
        else
            integer();
    }

  private:
    bool isString() const
    {
        const unsigned opcode = detail.opcode[0];
        return opcode >= 0xa4 && opcode <= 0xaf && opcode != 0xa8 &&
               opcode != 0xa9;
    }

    void load(const Results &to, unsigned size = 0, unsigned offset = 0)
    {
        MicroOp &micro = op.add(Work::Load, address, to);
        place(micro, size, offset);
        if (micro.size < 4) // it is merged into the register
            micro.reads.addAll(to);
    }
    void store(const Sources &data, unsigned size = 0, unsigned offset = 0)
    {
        place(op.add(Work::Store, Sources(address).addAll(data)), size,
              offset);
    }
    void place(MicroOp &micro, unsigned size, unsigned offset) const
    {
        micro.size = size ? size : memory->size;
        micro.offset = offset;
    }
    void chain(unsigned count, Work work = Work::Alu)
    {
        while (count--)
            op.add(work, {Loaded}, {Loaded});
        reads.add(Loaded);
    }
    void step(unsigned reg) { op.add(Work::Alu, {reg}, {reg}); }
    void takeImmediate()
    {
        // gem5 uses the same temporary as for a load, unless it needs both.
        const unsigned temporary = memory ? Immediate : Loaded;
        op.add(Work::Alu, {}, {temporary});
        reads.add(temporary);
    }

    void transfer()
    {
        op.indirect = !immediate;
        if (immediate)
            takeImmediate();
        if (immediate || op.branch == Branch::Call) {
            op.add(Work::Alu, {}, {Pc});
            reads.add(Pc);
        }
        if (memory || op.branch == Branch::Return) {
            if (!memory)
                address = {Rsp};
            load({Loaded}, 8);
            reads = {Loaded};
        }
        address = {Rsp};
        if (op.branch == Branch::Call)
            store({Pc}, 8);
        if (op.branch == Branch::Call || op.branch == Branch::Return)
            step(Rsp);
        Sources target;
        for (const unsigned source : reads) {
            if (source != Rsp)
                target.add(source);
        }
        op.add(Work::Alu, target);
    }

    void stack()
    {
        if (from.is({"leave"})) {
            op.add(Work::Alu, {Rbp}, {Loaded});
            address = {Loaded};
            load({Rbp}, 8);
            op.add(Work::Alu, {Loaded}, {Rsp});
            return step(Rsp);
        }
        const bool pushes = from.is({"push"});
        if (pushes && memory) {
            load({Loaded});
            reads.add(Loaded);
        } else if (pushes && (immediate || detail.op_count == 0)) {
            takeImmediate();
        }
        address = {Rsp};
        pushes ? store(reads, 8) : load({Loaded}, 8);
        step(Rsp);
        if (!pushes) {
            Results to;
            if (detail.op_count && !memory)
                from.addTo(to, detail.operands[0].reg);
            op.add(Work::Alu, {Loaded}, to);
        }
    }

    void string()
    {
        op.repeats = from.is({"rep"});
        chain(op.repeats ? 6 : 4);
        op.loopBegin = op.microOps.size();
        const bool fills = (detail.opcode[0] & ~1U) == 0xaa;
        address = {Rsi};
        if (!fills)
            load({Immediate});
        address = {Rdi};
        store({fills ? Rax : Immediate});
        if (op.repeats)
            op.add(Work::Alu, {Rcx}, {Rcx, slot::Flags});
        step(Rdi);
        if (!fills)
            step(Rsi);
        if (op.repeats)
            op.add(Work::Alu, {slot::Flags});
        op.loopEnd = op.microOps.size();
    }

    /** gem5 reads the counter only once all before it has retired. */
    void timeStamp()
    {
        const bool with_core = from.insn.id == X86_INS_RDTSCP;
        if (with_core)
            op.add(Work::Barrier);
        op.add(Work::Alu, {}, {Loaded});
        op.microOps.front().fences |= MicroOp::DrainsBefore;
        op.add(Work::Alu, {Loaded}, {Rax});
        op.add(Work::Alu, {Loaded}, {Rdx});
        if (with_core)
            op.add(Work::Alu, {}, {Rcx});
    }

    void divide()
    {
        op.quotient = Rax;
        if (from.insn.id == X86_INS_IDIV)
            chain(
                12); // it makes both positive, and afterwards mends the signs
        op.add(Work::Divide, reads, {Product});
        op.add(Work::Divide, {Product}, {Product});
        op.loopBegin = op.microOps.size();
        for (int i = 0; i < 4; ++i)
            op.add(Work::Divide, {Product}, {Product});
        op.add(Work::Alu, {Product});
        op.loopEnd = op.microOps.size();
        op.add(Work::Alu, {Product}, {Rax});
        op.add(Work::Alu, {Product}, {Rdx});
        if (from.insn.id == X86_INS_IDIV) {
            chain(4);
            op.serializing = true; // by a branch of its microcode
        }
    }

    /** gem5 merges a narrow result into its register, and some of the flags
     * into the rest. */
    void readWhatIsKept()
    {
        const cs_x86_op &target = detail.operands[0];
        if (detail.op_count && target.type == X86_OP_REG && target.size < 4)
            from.addTo(reads, target.reg);
        if (from.is({"sh", "sa", "inc", "dec", "bt"}))
            reads.add(slot::Flags);
    }

    void integer()
    {
        const unsigned id = from.insn.id;
        const bool moves = id == X86_INS_MOV || id == X86_INS_MOVABS,
                   sets = from.is({"set"});
        const bool locked = detail.prefix[0] == X86_PREFIX_LOCK ||
                            (id == X86_INS_XCHG && memory);
        const bool only_reads =
            id == X86_INS_CMP ||
            from.is({"test", "bt", "mul", "imul", "div", "idiv", "prefetch"});
        const bool stores = memory == &detail.operands[0] && !only_reads;
        if (immediate && !(moves && !memory) &&
            !from.is({"sh", "sa", "ro", "rc", "bt"}))
            takeImmediate();
        if (locked || id == X86_INS_MFENCE)
            op.add(Work::Barrier);
        if (moves && memory)
            return stores ? store(reads) : load(from.writes);
        if (memory && !sets) {
            load({Loaded});
            reads.add(Loaded);
        }

        const Results writes =
            stores ? Results(from.writes).addAll(Results{Loaded})
                   : from.writes;
        if (id == X86_INS_DIV || id == X86_INS_IDIV) {
            divide();
        } else if (id == X86_INS_MUL || id == X86_INS_IMUL) {
            // gem5 finds the flags from the registers that held the last
            // product.
            op.add(Work::Multiply, reads.addAll(Sources{Product}), {Product});
            op.add(Work::Alu, {Product}, writes);
            op.add(Work::Alu, {Product});
        } else {
            readWhatIsKept();
            if (sets || from.is({"cmov", "not", "cqo", "shld", "shrd"}))
                op.add(Work::Alu, reads, writes);
            else if (!memory && from.is({"movzx", "movsx"}) &&
                     id != X86_INS_MOVSXD)
                op.add(Work::Alu, reads.addAll(Sources{Loaded}), {Loaded});
            else if (from.is({"bsf", "bsr", "tzcnt", "lzcnt"}))
                chain(24);
            else if (from.is({"bswap", "cld", "cmpxchg", "lock cmpxchg"}) ||
                     (id == X86_INS_XCHG && !memory))
                chain(2);
            op.add(Work::Alu, reads, writes);
        }
        if (stores)
            store({Loaded});
        if (locked)
            op.add(Work::Barrier);
        op.serializing |= id == X86_INS_CPUID;
    }

    const Disassembly &from;
    const cs_x86 &detail;
    Op &op;
    Sources reads, address;
    const cs_x86_op *memory = nullptr;
    bool immediate = false;
};

} // anonymous namespace

void
classifyX86(const Disassembly &from, Op &op)
{
    if (from.insn.id == X86_INS_SYSCALL)
        op.kind = Op::Kind::Syscall;
    else if (inGroup(from.insn, X86_GRP_PRIVILEGE) ||
             inGroup(from.insn, X86_GRP_INT))
        op.kind = Op::Kind::Illegal;
    op.branch = branchOf(from.insn);
    Splitter(from, op).split();
}

} // namespace xpc
