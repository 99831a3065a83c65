#include "arch/generic/xpc/internals/target_buffer.hh"
#include "arch/generic/xpc/internals/versions.hh"

namespace xpc
{

void
TargetBuffer::update(gem5::ThreadID thread, gem5::Addr pc,
                     const gem5::PCStateBase &target,
                     gem5::branch_prediction::BranchType type,
                     gem5::StaticInstPtr inst)
{
    dropTarget(btb, findEntry(pc, thread));
    SimpleBTB::update(thread, pc, target, type, inst);
}

} // namespace xpc
