#include "embedded/isa/own_micro_ops.hh"

namespace xpc
{

namespace
{

static_assert(slot::Value + MaxValues <= slot::Renamed);
static_assert(StandInOp::Vector == slot::Vector &&
              StandInOp::Flags == slot::Flags &&
              StandInOp::Temporary == slot::Temporary);
static_assert(raw(StandIn::Flow::Return) == raw(Branch::Return));

template <typename List>
void
addGpr(List &list, const Encoding &encoding, unsigned role)
{
    if (encoding.gprs[role] != ZeroRegister)
        list.add(encoding.gprs[role]);
}

Sources
sourcesOf(const Uses &uses, const Encoding &encoding)
{
    Sources list;
    for (unsigned role = 0; role < NumGprs; ++role) {
        if (uses.gprs[role])
            addGpr(list, encoding, role);
    }
    if (uses.renamed())
        list.add(slot::Renamed);
    for (unsigned value = 0; value < MaxValues; ++value) {
        if (uses.values[value])
            list.add(slot::Value + value);
    }
    return list;
}

Work
workOf(StandInOp::Kind kind)
{
    using Kind = StandInOp::Kind;
    switch (kind) {
    case Kind::Multiply: return Work::MultiplyAdd;
    case Kind::Divide: return Work::Divide;
    case Kind::Float: return Work::Float;
    case Kind::FloatMultiply: return Work::FloatMultiply;
    case Kind::FloatMultiplyAdd: return Work::FloatMultiplyAdd;
    case Kind::FloatDivide: return Work::FloatDivide64;
    case Kind::Load: return Work::Load;
    case Kind::Store: return Work::Store;
    case Kind::Barrier:
    case Kind::FullBarrier: return Work::Barrier;
    default: return Work::Alu;
    }
}

std::uint8_t
fencesOf(StandInOp::Kind kind)
{
    using Kind = StandInOp::Kind;
    switch (kind) {
    case Kind::SystemRead: return MicroOp::DrainsBefore;
    case Kind::FullBarrier:
    case Kind::SystemWrite:
        return MicroOp::NotSpeculative | MicroOp::DrainsAfter;
    case Kind::Barrier:
    case Kind::Serializing:
    case Kind::ThreadPointerWrite: return MicroOp::NotSpeculative;
    default: return 0;
    }
}

} // anonymous namespace

void
splitProgram(const Program &program, const Encoding &encoding, Op &op)
{
    op.accesses = 0;
    for (const Step &step : program.steps) {
        MicroOp &micro = op.add(step.writes()           ? Work::Store
                                : step.accessesMemory() ? Work::Load
                                                        : Work::Alu,
                                sourcesOf(step.uses, encoding));
        for (unsigned i = 0; i < step.numValues; ++i)
            micro.writes.add(slot::Value + step.firstValue + i);
        micro.size = step.bytes();
        micro.access = op.accesses++;
        if (step.blocking || step.exchanges())
            micro.order = MicroOp::Order::Oldest;
        if (step.exchanges())
            micro.fences = MicroOp::NotSpeculative;
    }

    const Commit &commit = program.commit;
    Uses uses = commit.resultUses;
    uses.gprs |= commit.retireUses.gprs;
    MicroOp &last = op.add(Work::Alu, sourcesOf(uses, encoding));
    for (const auto &result : commit.results)
        addGpr(last.writes, encoding, raw(result.first));
    if (commit.renames)
        last.writes.add(slot::Renamed);
    op.serializing = commit.redirects;
    if (!commit.redirects && commit.changesState())
        last.fences = MicroOp::DrainsAfter;
    if (const auto fence = program.storeFence())
        op.microOps[*fence].fences |= MicroOp::NotSpeculative;
}

Op
splitStandIn(const StandIn &inst, bool thread_pointer_flushes)
{
    using Kind = StandInOp::Kind;
    Op op;
    op.length = inst.length;
    op.branch = static_cast<Branch>(inst.flow);
    op.indirect = inst.indirect;
    op.accesses = 0;
    for (const StandInOp &each : inst.ops) {
        MicroOp &micro =
            op.add(workOf(each.kind), Sources().addAll(each.reads),
                   Results().addAll(each.writes));
        micro.size = std::min<Word>(each.bytes, 64);
        micro.access = each.access;
        micro.fences = fencesOf(each.kind);
        if (each.accessesMemory())
            op.accesses = std::max<Word>(op.accesses, each.access + 1);
    }
    const Kind last = inst.ops.back().kind;
    op.serializing =
        last == Kind::FullBarrier || last == Kind::SystemWrite ||
        last == Kind::Serializing ||
        (last == Kind::ThreadPointerWrite && thread_pointer_flushes);
    if (op.serializing)
        op.branch = Branch::None;
    return op;
}

} // namespace xpc
