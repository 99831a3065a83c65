#include "arch/generic/xpc/fs/paging.hh"

#include "arch/generic/isa.hh"
#include "arch/generic/xpc/add_on.hh"
#include "base/intmath.hh"
#include "mem/packet_access.hh"

namespace xpc
{

namespace
{

using Mode = gem5::BaseMMU::Mode;

/** gem5's Arm faults take the instruction for one of the ISA's own. */
class WithoutInstruction : public gem5::FaultBase
{
  public:
    explicit WithoutInstruction(gem5::Fault inner) : inner(std::move(inner)) {}

    gem5::FaultName name() const override { return inner->name(); }
    void invoke(gem5::ThreadContext *tc, const gem5::StaticInstPtr &) override
    {
        inner->invoke(tc);
    }

  private:
    const gem5::Fault inner;
};

/**
 * O3 keeps what it fetched beyond a write to CR3, even a fault that only the
 * old page tables give, as under PTI. Such a fault just has it fetch again.
 */
class UnlessStale : public gem5::FaultBase
{
  public:
    UnlessStale(gem5::Fault inner, const Word &switches, Word at_start)
        : inner(std::move(inner)), switches(switches), atStart(at_start)
    {}

    gem5::FaultName name() const override { return inner->name(); }
    void invoke(gem5::ThreadContext *tc,
                const gem5::StaticInstPtr &inst) override
    {
        if (switches == atStart)
            inner->invoke(tc, inst);
    }

  private:
    const gem5::Fault inner;
    const Word &switches;
    const Word atStart;
};

} // anonymous namespace

/** It lasts until the translation has finished. */
class Paging::Followed final : public gem5::BaseMMU::Translation
{
  public:
    Followed(Paging &paging, Translation *inner, Mode mode)
        : paging(paging), inner(inner), fetch(mode == Mode::Execute),
          switches(paging.switches), engineSwitches(paging.engineSwitches)
    {}

    // There is one for each access, and mostly only one at a time.
    static void *operator new(std::size_t bytes)
    {
        return spare ? std::exchange(spare, nullptr) : ::operator new(bytes);
    }
    static void operator delete(void *block)
    {
        if (void *older = std::exchange(spare, block))
            ::operator delete(older);
    }

    void markDelayed() override
    {
        if (!std::exchange(walking, true)) {
            Hart &hart = paging.core.hart;
            ++hart.counters[fetch ? Counter::ItlbMisses : Counter::DtlbMisses];
            secondLevel = hart.beginWalk();
            if (paging.walks++ == 0)
                paging.countedUntil = paging.core.addOn.now();
        }
        inner->markDelayed();
    }

    /** The engine's switch squashes all that came after it. */
    bool squashed() const override
    {
        return inner->squashed() || (engineSwitches != paging.engineSwitches &&
                                     paging._port->dropsStaleWalks());
    }

    void finish(const gem5::Fault &fault, const gem5::RequestPtr &request,
                gem5::ThreadContext *tc, Mode mode) override
    {
        if (walking || fault || switches != paging.switches ||
            request->isUncacheable())
            return finishSlowly(fault, request, tc, mode);
        deliver(fault, request, tc, mode);
    }

  private:
    [[gnu::noinline]] void finishSlowly(const gem5::Fault &fault,
                                        const gem5::RequestPtr &request,
                                        gem5::ThreadContext *tc, Mode mode)
    {
        if (switches != paging.switches)
            paging._port->purge(tc, VirtAddr{request->getVaddr()});
        const auto more = walking && !fault ? paging.nestedReads(*request)
                                            : WalkPort::Reads();
        if (more.empty())
            return complete(fault, request, tc, mode);
        paging.core.walker.port.read(
            more, [=] { complete(fault, request, tc, mode); });
    }

    void complete(const gem5::Fault &fault, const gem5::RequestPtr &request,
                  gem5::ThreadContext *tc, Mode mode)
    {
        if (walking) {
            --paging.walks;
            const Cycle now = paging.core.addOn.now();
            const Cycle took = now - std::exchange(paging.countedUntil, now);
            // One that ends while the core waits for a price has cost nothing.
            if (!paging.core.stall.holdsFetch())
                paging.core.hart.counters[Counter::WalkCycles] += took;
        }
        if (mode == Mode::Write && !fault && request->isUncacheable())
            paging.storesToDevice(*request);
        gem5::Fault given = adapt(fault, request, mode);
        if (given && fetch && paging._port->keepsStaleFetches()) {
            given = std::make_shared<UnlessStale>(given, paging.switches,
                                                  switches);
        }
        deliver(given, request, tc, mode);
    }

    void deliver(const gem5::Fault &fault, const gem5::RequestPtr &request,
                 gem5::ThreadContext *tc, Mode mode)
    {
        const Cycle refill =
            fault ? 0
                  : paging.firstLevel.delay(paging.core.hart.regs[Reg::Root],
                                            request->getVaddr(), fetch);
        if (secondLevel + refill != 0)
            return deliverAfter(refill, fault, request, tc, mode);
        Translation *waiting = inner;
        delete this;
        waiting->finish(fault, request, tc, mode);
    }

    [[gnu::noinline]] void deliverAfter(Cycle refill, const gem5::Fault &fault,
                                        const gem5::RequestPtr &request,
                                        gem5::ThreadContext *tc, Mode mode)
    {
        if (!walking)
            inner->markDelayed();
        Stall &stall = paging.core.stall;
        stall.after(secondLevel + refill,
                    [=, &stall, wait = secondLevel, waiting = inner] {
                        stall.bill.waited(wait);
                        waiting->finish(fault, request, tc, mode);
                    });
        delete this;
    }

    static inline void *spare = nullptr;

    Paging &paging;
    Translation *const inner;
    const bool fetch;
    const Word switches, engineSwitches;
    bool walking = false;
    Cycle secondLevel = 0;
};

Paging::Paging(Core &core, std::unique_ptr<SystemPort> port,
               const Settings &settings)
    : core(core), _port(std::move(port)), tagged(settings.flag("tlb.tagged")),
      half(Word{1} << (PageShift +
                       conventionOf(core.addOn.sim.isa).pageLevels *
                           ShadowTables::LevelBits -
                       1)),
      firstLevel(settings)
{}

// Each read waits for the last, so it matters little that these come after
// gem5's own and not between them.
std::vector<PhysAddr>
Paging::nestedReads(const gem5::Request &request)
{
    Hart &hart = core.hart;
    if (!hart.has(Hook::NestsWalks))
        return {};
    std::vector<PhysAddr> places;
    core.addOn.host->walk(hart.regs[Reg::Root], VirtAddr{request.getVaddr()},
                          &places);
    if (const Word page = request.getPaddr();
        core.addOn.system().isMemAddr(page))
        places.push_back(PhysAddr{page});
    WalkReads reads{
        [&](PhysAddr at) { return core.addOn.sim.memory.read(at); }};
    for (const PhysAddr &place : places)
        hart.locate(reads, place, &place == places.data());
    return reads.addresses;
}

void
Paging::identify()
{
    _process = core.addOn.host->processAt(core.hart.regs[Reg::Root]);
}

void
Paging::spaceChanged(bool flushed)
{
    if (!tagged && !flushed)
        _port->flushUserEntries(core.tc());
    ++core.hart.counters[Counter::SpaceSwitches];
    core.hart.counters[Counter::TlbFlushes] += flushed || !tagged;
    core.stall.bill.spaceSwitched();
    identify();
}

void
Paging::write(SystemPort::Role role, gem5::RegIndex index, Word value,
              const SystemPort::Write &stock)
{
    using Role = SystemPort::Role;
    using Refetch = Stall::Refetch;
    gem5::ThreadContext *tc = core.tc();
    if (role == Role::Root)
        return kernelSwitched(
            _port->writeRoot(tc, index, value, tagged, stock));
    if (role == Role::Ipi)
        return sendIpi([stock, value] { stock(value); });

    const bool was_user = tc->getIsaPtr()->inUserMode();
    stock(value);
    const bool is_user = tc->getIsaPtr()->inUserMode();
    const bool entered = was_user && !is_user;
    if (entered || role == Role::Syndrome)
        core.hart.counters[Counter::Syscalls] +=
            _port->isSyscall(tc, role, value);
    if (entered)
        core.stall.note(Priced::Trap, _port->trapsByFault() ? Refetch::Fault
                                                            : Refetch::Commit);
    else if (is_user && !was_user)
        core.stall.note(Priced::TrapReturn);
    else if (role == Role::ThreadPointer)
        core.stall.note(Priced::ThreadPointer, Refetch::Nothing);
}

void
Paging::kernelSwitched(SystemPort::RootWrite write)
{
    ++switches;
    if (!write.loaded)
        return;
    Word &root = core.hart.regs[Reg::Root];
    const Word before = std::exchange(root, _port->root(core.tc()));
    if (_port->spaceOf(root) != _port->spaceOf(before))
        spaceChanged(write.flushed);
    else
        core.hart.counters[Counter::TlbFlushes] += write.flushed;
    if (walks != 0)
        _port->trustEntries(core.tc());
    if (core.addOn.hasStarted())
        core.stall.note(Priced::RootWrite);
}

// The price is set apart on the cores that wait for it: the sender, and those
// asleep.
Cycle
Paging::sendsIpi()
{
    ++core.hart.counters[Counter::Ipis];
    AddOn &add_on = core.addOn;
    for (CoreId id = 0; id < add_on.sim.harts.size(); ++id) {
        const auto status = add_on.core(id).tc()->status();
        if (id == core.id || status == gem5::ThreadContext::Suspended)
            add_on.sim.bills[id].waited(add_on.sim.prices.ipi);
    }
    const Cycle own =
        gem5::divCeil(_port->ipiLatency(core.tc()), add_on.tickOf(1));
    return std::max(add_on.sim.prices.ipi, own) - own;
}

void
Paging::sendIpi(const std::function<void()> &arrive)
{
    core.stall.after(sendsIpi(), arrive);
}

void
Paging::storesToDevice(gem5::Request &request)
{
    if (!_port->sendsIpi(core.tc(), PhysAddr{request.getPaddr()}))
        return;
    const Cycle rest = sendsIpi();
    if (rest == 0)
        return;
    request.setLocalAccessor([this, rest](gem5::ThreadContext *tc,
                                          gem5::Packet *store) {
        core.stall.after(rest,
                         _port->laterIpi(tc, store->getLE<std::uint32_t>()));
        return gem5::Cycles(1);
    });
}

void
Paging::engineSwitched()
{
    ++switches;
    ++engineSwitches;
    _port->switchRoot(core.tc(), core.hart.regs[Reg::Root]);
    spaceChanged(false);
    if (walks != 0)
        _port->trustEntries(core.tc());
}

bool
Paging::unmappable(VirtAddr address) const
{
    return !isCanonical(address) && _port->unmappable(core.tc(), address);
}

gem5::BaseMMU::Translation *
Paging::follow(gem5::BaseMMU::Translation *translation, Mode mode)
{
    return new Followed(*this, translation, mode);
}

// The simple CPUs give a fetch's fault the instruction before it.
gem5::Fault
Paging::adapt(const gem5::Fault &fault, const gem5::RequestPtr &request,
              Mode mode)
{
    if (!fault ||
        (mode != Mode::Execute && !request->getFlags().isSet(ByEngine)))
        return fault;
    return std::make_shared<WithoutInstruction>(fault);
}

void
Paging::raise(CauseId cause, Word detail)
{
    core.hart.countFault(cause);
    core.hart.regs[Reg::FaultCause] = raw(cause);
    core.hart.regs[Reg::FaultDetail] = detail;
    _port->undefinedInstruction()->invoke(core.tc());
}

} // namespace xpc
