#ifndef XPC_BINDING_SE_WALKER_HH
#define XPC_BINDING_SE_WALKER_HH

#include <deque>

#include "arch/generic/mmu.hh"
#include "arch/generic/xpc/walk_port.hh"
#include "sim/xpc/tlb/tlb_model.hh"

namespace xpc
{

class AddOn;

constexpr Access
accessOf(gem5::BaseMMU::Mode mode)
{
    if (mode == gem5::BaseMMU::Execute)
        return Access::Fetch;
    return mode == gem5::BaseMMU::Read ? Access::Load : Access::Store;
}

/**
 * Holds back a translation that misses in the TLB model, for as long as its
 * walk takes in gem5's memory system. One walk runs at a time.
 */
class Walker
{
  public:
    struct Miss
    {
        gem5::RequestPtr request;
        gem5::ThreadContext *tc;
        gem5::BaseMMU::Translation *translation;
        gem5::BaseMMU::Mode mode;
        ProcessId process;

        void finish() const
        {
            translation->finish(gem5::NoFault, request, tc, mode);
        }
    };

    Walker(AddOn &add_on, CoreId core, TlbModel &tlb)
        : port(add_on, core), addOn(add_on), core(core), tlb(tlb)
    {}

    /** Both are for a request that already has its physical address. */
    void translateTiming(const Miss &miss);
    void translateAtomic(const gem5::RequestPtr &request,
                         gem5::BaseMMU::Mode mode, ProcessId process);

    bool busy() const { return !queue.empty() || port.busy(); }

    /** A full system uses only this, for a second level of tables. */
    WalkPort port;

  private:
    bool needsWalk(const Miss &miss);
    void startNext();
    void finishFront();
    void endWalk(Cycle began);

    AddOn &addOn;
    const CoreId core;
    TlbModel &tlb;
    std::deque<Miss> queue;
    std::optional<TlbModel::Walk> walk;
};

} // namespace xpc

#endif // XPC_BINDING_SE_WALKER_HH
