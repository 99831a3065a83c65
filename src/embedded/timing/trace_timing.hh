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

inline Work
workOf(TraceOp::Kind kind)
{
    using Kind = TraceOp::Kind;
    switch (kind) {
    case Kind::Multiply: return Work::MultiplyAdd;
    case Kind::Divide: return Work::Divide;
    case Kind::Float:
    case Kind::FloatMultiply: return Work::Float;
    case Kind::FloatMultiplyAdd: return Work::FloatMultiplyAdd;
    case Kind::FloatDivide: return Work::FloatDivide64;
    case Kind::Load: return Work::Load;
    case Kind::Store: return Work::Store;
    case Kind::Barrier:
    case Kind::FullBarrier: return Work::Barrier;
    default: return Work::Alu;
    }
}

/** Put a fetched instruction's micro-ops through the pipeline. One that is
 * `priced` flushes it. */
template <typename Translate>
void
timeTraceInst(Pipeline &pipeline, const TraceInst &inst,
              const Replayer::Outcome &outcome, Translate physical,
              bool priced)
{
    using Kind = TraceOp::Kind;
    for (const TraceOp &op : inst.ops) {
        const MicroOp micro{
            workOf(op.kind), Sources().addAll(op.reads),
            Results().addAll(op.writes),
            static_cast<std::uint8_t>(std::min<Word>(op.bytes, 64))};
        if (op.accessesMemory()) {
            const Word address = outcome.addresses[op.access];
            const DataAccess access{VirtAddr{address}, physical(address),
                                    true};
            pipeline.run(micro, &access);
        } else {
            pipeline.run(micro);
        }
    }
    const Kind last = inst.ops.back().kind;
    if (priced || last == Kind::FullBarrier || last == Kind::SystemWrite ||
        last == Kind::Serializing ||
        (last == Kind::ThreadPointerWrite && pipeline.flush.byThreadPointer))
        pipeline.redirect();
    else if (inst.flow != TraceInst::Flow::None)
        pipeline.branch(static_cast<Branch>(inst.flow), inst.indirect,
                        inst.length, outcome.nextPc);
}

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_TRACE_TIMING_HH
