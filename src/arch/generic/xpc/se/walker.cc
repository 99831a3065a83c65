#include "arch/generic/xpc/se/walker.hh"

#include "arch/generic/xpc/add_on.hh"
#include "arch/generic/xpc/debug.hh"

namespace xpc
{

void
Walker::translateAtomic(const gem5::RequestPtr &request,
                        gem5::BaseMMU::Mode mode, ProcessId process)
{
    const VirtAddr address{request->getVaddr()};
    if (tlb.hits(process, address, accessOf(mode)) ||
        tlb.hitsL2(process, address, accessOf(mode)))
        return;
    const auto atomic = tlb.beginWalk(
        process, address, PhysAddr{request->getPaddr()}, accessOf(mode));
    port.readAtomic(atomic.reads);
    tlb.finishWalk(atomic, 0);
    addOn.core(core).stall.delayAtomic(atomic.secondLevel);
}

void
Walker::translateTiming(const Miss &miss)
{
    if (!needsWalk(miss))
        return miss.finish();
    miss.translation->markDelayed();
    if (tlb.hitsL2(miss.process, VirtAddr{miss.request->getVaddr()},
                   accessOf(miss.mode)))
        return addOn.core(core).stall.after(tlb.l2Latency,
                                            [miss] { miss.finish(); });
    queue.push_back(miss);
    if (queue.size() == 1)
        startNext();
}

bool
Walker::needsWalk(const Miss &miss)
{
    return !tlb.hits(miss.process, VirtAddr{miss.request->getVaddr()},
                     accessOf(miss.mode));
}

void
Walker::startNext()
{
    while (!queue.empty() && !walk) {
        const Miss &miss = queue.front();
        // A request from before a switch is on a path that was abandoned.
        const bool dead = miss.translation->squashed() ||
                          (miss.process != addOn.core(core).process() &&
                           !inGlobalWindow(miss.request->getVaddr()));
        if (dead || !needsWalk(miss)) {
            finishFront();
            continue;
        }
        walk = tlb.beginWalk(miss.process, VirtAddr{miss.request->getVaddr()},
                             PhysAddr{miss.request->getPaddr()},
                             accessOf(miss.mode));
        DPRINTF(XpcTlb, "walk of %d reads for %#x in process %d\n",
                walk->reads.size(), raw(walk->address), indexOf(miss.process));
        port.read(walk->reads,
                  [this, began = addOn.now()] { endWalk(began); });
    }
    if (queue.empty())
        addOn.walkerIdle();
}

// The miss stays queued meanwhile, so that one made from inside finish()
// waits its turn.
void
Walker::finishFront()
{
    const Miss miss = queue.front();
    miss.finish();
    queue.pop_front();
}

void
Walker::endWalk(Cycle began)
{
    const Cycle took = addOn.now() - began + tlb.l2Latency;
    const Cycle rest = walk->secondLevel + tlb.l2Latency;
    addOn.core(core).stall.after(rest, [this, took] {
        tlb.finishWalk(*std::exchange(walk, {}), took);
        finishFront();
        startNext();
    });
}

} // namespace xpc
