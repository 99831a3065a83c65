#include "embedded/timing/op.hh"

#include <bitset>

namespace xpc
{

void
Op::foldConstants()
{
    if (loopEnd)
        return;
    std::vector<MicroOp> kept;
    std::bitset<slot::Count> constant;
    for (const MicroOp &op : microOps) {
        if (op.makesConstant() && &op != &microOps.back()) {
            constant.set(op.writes[0]);
            continue;
        }
        kept.emplace_back(op).reads = {};
        for (const unsigned source : op.reads) {
            if (!constant[source])
                kept.back().reads.add(source);
        }
        for (const unsigned result : op.writes)
            constant.reset(result);
    }
    microOps = std::move(kept);
}

} // namespace xpc
