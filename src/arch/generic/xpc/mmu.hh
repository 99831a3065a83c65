#ifndef XPC_ARCH_GENERIC_MMU_HH
#define XPC_ARCH_GENERIC_MMU_HH

#include "arch/generic/xpc/add_on.hh"
#include "arch/generic/xpc/faults.hh"
#include "arch/generic/xpc/global_processes.hh"
#include "arch/generic/xpc/macro_op.hh"
#include "sim/faults.hh"
#include "sim/system.hh"

namespace xpc
{

/**
 * A stock MMU, behind the engine's physical accesses and the relay segment,
 * and in syscall emulation followed by the TLB model.
 */
template <typename Stock, bool OwnFunctional>
class Mmu : public Stock
{
  public:
    using Mode = gem5::BaseMMU::Mode;
    using Stock::translateAtomic;
    using Stock::translateFunctional;
    using Stock::translateTiming;

    template <typename Params>
    Mmu(const Params &params, AddOn &add_on) : Stock(params), addOn(add_on)
    {}

    gem5::Fault translateAtomic(const gem5::RequestPtr &request,
                                gem5::ThreadContext *tc, Mode mode) override
    {
        if (isPlain(*request))
            return translateEmulated(request, tc, mode);
        return isPaged(*request) ? translateStock(request, tc, mode)
                                 : fullAtomic(request, tc, mode);
    }

    void translateTiming(const gem5::RequestPtr &request,
                         gem5::ThreadContext *tc,
                         gem5::BaseMMU::Translation *translation,
                         Mode mode) override
    {
        if (mode == Mode::Execute && ours && ours->stall.holdsFetch())
            holdFetch(request, tc, translation);
        else if (isPlain(*request))
            translation->finish(translateEmulated(request, tc, mode), request,
                                tc, mode);
        else if (isPaged(*request))
            Stock::translateTiming(
                request, tc, ours->paging->follow(translation, mode), mode);
        else
            fullTiming(request, tc, translation, mode);
    }

    gem5::Fault translateFunctional(const gem5::RequestPtr &request,
                                    gem5::ThreadContext *tc,
                                    Mode mode) override
    {
        Core &core = addOn.core(tc);
        if (const auto own = translateOwn(core, request, mode))
            return *own;
        // gem5 would fault a page in by its own map, which has fallen behind.
        if (!core.paging && raw(core.process()) != 0) {
            if (const auto physical = addOn.sim.memory.translate(
                    core.process(), VirtAddr{request->getVaddr()})) {
                request->setPaddr(raw(*physical));
                return gem5::NoFault;
            }
        }
        // x86's MMU has no overload of its own, and hides the base's.
        if constexpr (!OwnFunctional)
            return gem5::BaseMMU::translateFunctional(request, tc, mode);
        else
            return Stock::translateFunctional(request, tc, mode);
    }

  private:
    static bool concerns(const Hart &hart, gem5::Request &request)
    {
        return hart.hasDomains() || hart.regs[Reg::SegLength] ||
               request.getFlags().isSet(gem5::Request::PHYSICAL);
    }

    /** Whether the stock MMU is all that it needs: in syscall emulation, and
     * in a full system. */
    bool isPlain(gem5::Request &request) const
    {
        return plain && !concerns(*plain, request);
    }
    bool isPaged(gem5::Request &request) const
    {
        return paged && !concerns(*paged, request) &&
               Paging::isCanonical(VirtAddr{request.getVaddr()});
    }

    Core &coreOf(gem5::ThreadContext *tc)
    {
        if (!ours) {
            ours = &addOn.core(tc);
            if (ours->paging)
                paged = &ours->hart;
            else if (!addOn.sim.tlbs[ours->id].enabled &&
                     addOn.sim.traces.traces.empty())
                plain = &ours->hart;
        }
        return *ours;
    }

    [[gnu::noinline]] void holdFetch(const gem5::RequestPtr &request,
                                     gem5::ThreadContext *tc,
                                     gem5::BaseMMU::Translation *translation)
    {
        ours->stall.hold([this, request, tc, translation](bool wanted) {
            if (wanted)
                translateTiming(request, tc, translation, Mode::Execute);
            else
                translation->finish(std::make_shared<gem5::ReExec>(), request,
                                    tc, Mode::Execute);
        });
    }

    // Out of line, so that a plain access does not pay for their frames.
    [[gnu::noinline]] gem5::Fault fullAtomic(const gem5::RequestPtr &request,
                                             gem5::ThreadContext *tc,
                                             Mode mode)
    {
        Core &core = coreOf(tc);
        if (const auto own = translateOwn(core, request, mode))
            return *own;
        if (core.paging) {
            const auto denial = deny(core, request, mode, nullptr);
            return denial ? denial : translateStock(request, tc, mode);
        }
        if (auto fault = translatePage(core, request, tc, mode, nullptr))
            return fault;
        core.walker.translateAtomic(request, mode, core.process());
        return gem5::NoFault;
    }

    [[gnu::noinline]] void fullTiming(const gem5::RequestPtr &request,
                                      gem5::ThreadContext *tc,
                                      gem5::BaseMMU::Translation *translation,
                                      Mode mode)
    {
        Core &core = coreOf(tc);
        if (const auto own = translateOwn(core, request, mode))
            return translation->finish(*own, request, tc, mode);
        if (core.paging) {
            if (const auto denial = deny(core, request, mode, translation))
                return translation->finish(denial, request, tc, mode);
            return Stock::translateTiming(
                request, tc, core.paging->follow(translation, mode), mode);
        }
        if (const auto fault =
                translatePage(core, request, tc, mode, translation))
            return translation->finish(fault, request, tc, mode);
        core.walker.translateTiming(
            {request, tc, translation, mode, core.process()});
    }

    /** In a full system, what comes before the page table's own checks. */
    static gem5::Fault deny(Core &core, const gem5::RequestPtr &request,
                            Mode mode, gem5::BaseMMU::Translation *translation)
    {
        const Word address = request->getVaddr();
        // x86 writes to the kernel's stack while the PC is still the user's.
        std::optional<Exception> denial;
        if (core.paging->unmappable(VirtAddr{address}))
            denial = {causeOf(accessOf(mode)), address};
        else if (core.hart.hasDomains() && !inLinuxKernel(address))
            denial = core.domains.check(request, accessOf(mode), translation);
        return denial ? accessFault(core, request, *denial) : gem5::NoFault;
    }

    gem5::Fault translatePage(Core &core, const gem5::RequestPtr &request,
                              gem5::ThreadContext *tc, Mode mode,
                              gem5::BaseMMU::Translation *translation)
    {
        if (!core.hart.hasDomains())
            return translateEmulated(request, tc, mode);
        const Access access = accessOf(mode);
        const auto denial = core.domains.check(request, access, translation);
        return denial ? accessFault(core, request, *denial)
                      : translateGlobal(core, request, access);
    }

    /** Syscall emulation times with this too, as it never has to wait. */
    gem5::Fault translateEmulated(const gem5::RequestPtr &request,
                                  gem5::ThreadContext *tc, Mode mode)
    {
        gem5::Fault fault = translateStock(request, tc, mode);
        if (!fault &&
            !ours->rights.allow(ProcessId{ours->hart.regs[Reg::Root]},
                                request->getVaddr(), needOf(*request, mode)))
            refuse(fault, request, mode);
        return fault;
    }

    /** gem5 cleans a line with a write, and checks no store of x86's locked
     * instructions once their load has locked the line. */
    static Access needOf(gem5::Request &request, Mode mode)
    {
        if (mode == Mode::Write)
            return request.isCacheMaintenance() ? Access::Load : Access::Store;
        return mode == Mode::Execute         ? Access::Fetch
               : request.isReadModifyWrite() ? Access::Store
                                             : Access::Load;
    }

    [[gnu::cold, gnu::noinline]] void
    refuse(gem5::Fault &fault, const gem5::RequestPtr &request, Mode mode)
    {
        fault = accessFault(
            *ours, request,
            {causeOf(needOf(*request, mode)), request->getVaddr()});
    }

    gem5::Fault translateStock(const gem5::RequestPtr &request,
                               gem5::ThreadContext *tc, Mode mode)
    {
        gem5::Fault fault = Stock::translateAtomic(request, tc, mode);
        if (fault)
            replaceFault(fault, request, mode);
        return fault;
    }

    [[gnu::cold, gnu::noinline]] void
    replaceFault(gem5::Fault &fault, const gem5::RequestPtr &request,
                 Mode mode)
    {
        fault = ours->paging ? Paging::adapt(fault, request, mode)
                             : pageFault(*ours, ours->process(), request,
                                         needOf(*request, mode));
    }

    /** Nothing, if the access is for the page table to decide. */
    std::optional<gem5::Fault>
    translateOwn(Core &core, const gem5::RequestPtr &request, Mode mode) const
    {
        const VirtAddr address{request->getVaddr()};
        const Access access = accessOf(mode);
        PhysAddr physical{};
        bool allowed = false;
        if (request->getFlags().isSet(gem5::Request::PHYSICAL)) {
            // On a mispredicted path, this can be any address at all.
            physical = PhysAddr{raw(address) ^ PhysicalTag};
            allowed = addOn.system().isMemAddr(raw(physical));
        } else if (access == Access::Fetch && inTraceWindow(raw(address)) &&
                   !core.paging) {
            if (addOn.sim.kernel.replays().next(core.id))
                return {};
        } else {
            const RelaySegment segment = RelaySegment::of(core.hart.regs);
            if (!segment.touches(address, request->getSize()))
                return {};
            physical = segment.translate(address);
            allowed = segment.allows(address, request->getSize(), access);
        }
        if (!allowed)
            return accessFault(core, request, {causeOf(access), raw(address)});
        request->setPaddr(raw(physical));
        return gem5::NoFault;
    }

    AddOn &addOn;
    /** Found at the first access, since a context has no id until it runs. */
    Core *ours = nullptr;
    /** Its hart, in syscall emulation with no TLB model and no trace. */
    const Hart *plain = nullptr;
    /** The same in a full system. */
    const Hart *paged = nullptr;
};

} // namespace xpc

#endif // XPC_ARCH_GENERIC_MMU_HH
