#ifndef XPC_BINDING_MMU_HH
#define XPC_BINDING_MMU_HH

#include <optional>

#include "arch/generic/xpc/add_on.hh"
#include "arch/generic/xpc/faults.hh"
#include "arch/generic/xpc/insts/macro_op.hh"
#include "arch/generic/xpc/se/global_processes.hh"
#include "sim/faults.hh"
#include "sim/system.hh"

namespace xpc
{

/**
 * A stock MMU, behind the engine's physical accesses and the units' hooks,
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

    void flushAll() override
    {
        if (!addOn.keepsTlbs)
            Stock::flushAll();
    }
    void takeOverFrom(gem5::BaseMMU *old) override
    {
        if (old != this)
            Stock::takeOverFrom(old);
    }

    gem5::Fault translateAtomic(const gem5::RequestPtr &request,
                                gem5::ThreadContext *tc, Mode mode) override
    {
        if (isPlain(*request))
            return translateEmulated(request, tc, mode);
        return isPaged(*request) ? translatePaged(request, tc, mode)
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
        if (const auto own =
                decide(core, request, mode, Use::By::Nobody, nullptr).own)
            return *own;
        // gem5 would fault a page in by its own map, which has fallen behind.
        if (!core.paging && raw(core.process()) != 0) {
            if (const auto physical = addOn.sim.memory.translate(
                    core.process(), VirtAddr{request->getVaddr()})) {
                request->setPaddr(raw(*physical));
                return gem5::NoFault;
            }
        }
        // Only Arm's MMU has an overload of its own. The others hide the
        // base's.
        if constexpr (!OwnFunctional)
            return gem5::BaseMMU::translateFunctional(request, tc, mode);
        else
            return Stock::translateFunctional(request, tc, mode);
    }

  private:
    static bool concerns(const Hart &hart, gem5::Request &request)
    {
        return hart.has(Hook::Translates | Hook::ChecksData |
                        Hook::SharesSpace) ||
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
               ours->paging->isCanonical(VirtAddr{request.getVaddr()});
    }

    Core &coreOf(gem5::ThreadContext *tc)
    {
        if (!ours) {
            ours = &addOn.core(tc);
            if (ours->paging)
                paged = &ours->hart;
            else if (!addOn.sim.tlbs[ours->id].enabled &&
                     !addOn.sim.kernel.feed)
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
        const auto [own, delay] =
            decide(core, request, mode, makerOf(*request), nullptr);
        if (own)
            return *own;
        core.stall.delayAtomic(delay);
        if (core.paging)
            return translatePaged(request, tc, mode);
        if (auto fault = translatePage(core, request, tc, mode))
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
        const auto [own, delay] =
            decide(core, request, mode, makerOf(*request), translation);
        if (own)
            return translation->finish(*own, request, tc, mode);
        if (delay == 0)
            return pageTiming(core, request, tc, translation, mode);
        translation->markDelayed();
        core.stall.after(delay, [this, &core, request, tc, translation, mode] {
            pageTiming(core, request, tc, translation, mode);
        });
    }

    void pageTiming(Core &core, const gem5::RequestPtr &request,
                    gem5::ThreadContext *tc,
                    gem5::BaseMMU::Translation *translation, Mode mode)
    {
        if (core.paging)
            return Stock::translateTiming(
                request, tc, core.paging->follow(translation, mode), mode);
        if (const auto fault = translatePage(core, request, tc, mode))
            return translation->finish(fault, request, tc, mode);
        core.walker.translateTiming(
            {request, tc, translation, mode, core.process()});
    }

    gem5::Fault translatePage(Core &core, const gem5::RequestPtr &request,
                              gem5::ThreadContext *tc, Mode mode)
    {
        return core.hart.has(Hook::SharesSpace)
                   ? translateGlobal(core, request, accessOf(mode))
                   : translateEmulated(request, tc, mode);
    }

    /** Syscall emulation times with this too, as it never has to wait. */
    [[gnu::always_inline]] gem5::Fault
    translateEmulated(const gem5::RequestPtr &request, gem5::ThreadContext *tc,
                      Mode mode)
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

    gem5::Fault translatePaged(const gem5::RequestPtr &request,
                               gem5::ThreadContext *tc, Mode mode)
    {
        gem5::Fault fault = translateStock(request, tc, mode);
        if (mode == Mode::Write && !fault && request->isUncacheable())
            ours->paging->storesToDevice(*request);
        return fault;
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

    static Use::By makerOf(gem5::Request &request)
    {
        if (request.isPrefetch())
            return Use::By::Nobody;
        return request.getFlags().isSet(ByEngine) ? Use::By::Engine
                                                  : Use::By::Program;
    }

    struct Decision
    {
        /** Nothing, if the access is for the page table to decide. */
        std::optional<gem5::Fault> own;
        Cycle delay = 0;
    };

    Decision decide(Core &core, const gem5::RequestPtr &request, Mode mode,
                    Use::By by, gem5::BaseMMU::Translation *translation) const
    {
        if (!concerns(core.hart, *request) && !core.paging &&
            !addOn.sim.kernel.feed)
            return {};
        return rule(core, request, mode, by, translation);
    }

    [[gnu::noinline]] Decision
    rule(Core &core, const gem5::RequestPtr &request, Mode mode, Use::By by,
         gem5::BaseMMU::Translation *translation) const
    {
        const Word address = request->getVaddr();
        const Access access = needOf(*request, mode);
        const Exception invalid{causeOf(access), address};
        const Feed *feed = addOn.sim.kernel.feed;
        Ruling ruling;
        if (request->getFlags().isSet(gem5::Request::PHYSICAL)) {
            // On a mispredicted path, this can be any address at all.
            ruling.physical = PhysAddr{address ^ PhysicalTag};
            if (!addOn.system().isMemAddr(raw(*ruling.physical)))
                ruling.denial = invalid;
        } else if (access == Access::Fetch && feed && feed->covers(address)) {
            if (!feed->next(core.id))
                ruling.denial = invalid;
        } else if (core.paging && core.paging->unmappable(VirtAddr{address})) {
            ruling.denial = invalid;
        } else if (core.hart.has(Hook::Translates | Hook::ChecksData) &&
                   !(core.paging &&
                     addOn.port.bypassesMemory(request->getFlags()))) {
            ruling =
                core.checks.rule({request->hasPC() ? request->getPC() : 0,
                                  address, request->getSize(), access, by},
                                 translation);
        }

        if (ruling.denial)
            return {accessFault(core, request, *ruling.denial)};
        if (!ruling.physical)
            return {{}, ruling.delay};
        request->setPaddr(raw(*ruling.physical));
        return {gem5::Fault(gem5::NoFault)};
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

#endif // XPC_BINDING_MMU_HH
