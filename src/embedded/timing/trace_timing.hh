#ifndef XPC_EMBEDDED_TIMING_TRACE_TIMING_HH
#define XPC_EMBEDDED_TIMING_TRACE_TIMING_HH

#include "embedded/timing/pipeline.hh"
#include "sim/xpc/replayer.hh"

namespace xpc
{

static_assert(TraceOp::Vector == slot::Vector &&
              TraceOp::Flags == slot::Flags &&
              TraceOp::Temporary == slot::Temporary);
static_assert(raw(TraceInst::Flow::Return) == raw(Branch::Return));

inline SlotList
slotsOf(const std::vector<std::uint8_t> &registers)
{
    SlotList list;
    for (const unsigned number : registers)
        list.add(number);
    return list;
}

inline Unit
unitOf(TraceOp::Kind kind)
{
    switch (kind) {
    case TraceOp::Kind::Multiply: return Unit::Multiply;
    case TraceOp::Kind::Divide: return Unit::Divide;
    case TraceOp::Kind::Float:
    case TraceOp::Kind::FloatMultiply:
    case TraceOp::Kind::FloatMultiplyAdd: return Unit::Float;
    case TraceOp::Kind::FloatDivide: return Unit::FloatDivide;
    default: return Unit::Alu;
    }
}

/** Put a fetched instruction's micro-ops through the pipeline. */
template <typename Translate>
void
timeTraceInst(Pipeline &pipeline, const TraceInst &inst,
              const Replayer::Outcome &outcome, Translate physical)
{
    using Kind = TraceOp::Kind;
    for (const TraceOp &op : inst.ops) {
        if (op.accessesMemory()) {
            const Word address = outcome.addresses[op.access];
            pipeline.access({VirtAddr{address}, physical(address),
                             op.kind == Kind::Store, true},
                            slotsOf(op.reads), slotsOf(op.writes));
            continue;
        }
        if (op.kind == Kind::Barrier || op.kind == Kind::FullBarrier)
            pipeline.drainStores();
        pipeline.compute(unitOf(op.kind), slotsOf(op.reads),
                         slotsOf(op.writes));
        if (op.kind == Kind::FullBarrier || op.kind == Kind::SystemWrite ||
            op.kind == Kind::Serializing)
            pipeline.redirect();
    }
    if (inst.flow != TraceInst::Flow::None)
        pipeline.branch(static_cast<Branch>(inst.flow), inst.length,
                        outcome.nextPc);
}

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_TRACE_TIMING_HH
