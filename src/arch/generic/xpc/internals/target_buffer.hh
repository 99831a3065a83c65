#ifndef XPC_BINDING_INTERNALS_TARGET_BUFFER_HH
#define XPC_BINDING_INTERNALS_TARGET_BUFFER_HH

#include "cpu/pred/simple_btb.hh"

namespace xpc
{

class AddOn;

/**
 * gem5's branch target buffer, but that a branch keeps one entry. With several
 * ways gem5 adds another at each misprediction, and goes on finding the first.
 * So a branch with a stale target is mispredicted for good, and on O3 a short
 * loop with such a branch never takes an interrupt.
 */
class TargetBuffer : public gem5::branch_prediction::SimpleBTB
{
  public:
    TargetBuffer(const gem5::SimpleBTBParams &params, AddOn &)
        : SimpleBTB(params)
    {}

    void update(gem5::ThreadID thread, gem5::Addr pc,
                const gem5::PCStateBase &target,
                gem5::branch_prediction::BranchType type,
                gem5::StaticInstPtr inst) override;
};

} // namespace xpc

#endif // XPC_BINDING_INTERNALS_TARGET_BUFFER_HH
