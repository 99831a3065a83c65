#include "arch/generic/xpc/faults.hh"

#include "arch/generic/xpc/add_on.hh"
#include "mem/page_table.hh"
#include "sim/process.hh"

namespace xpc
{

namespace
{

template <typename Action>
class Fault : public gem5::FaultBase
{
  public:
    Fault(const char *name, Core &core, Action action)
        : _name(name), core(core), action(std::move(action))
    {}

    gem5::FaultName name() const override { return _name; }

    void invoke(gem5::ThreadContext *, const gem5::StaticInstPtr &) override
    {
        core.faulted();
        action();
    }

  private:
    const char *_name;
    Core &core;
    Action action;
};

template <typename Action>
gem5::Fault
makeFault(const char *name, Core &core, Action action)
{
    // The simple CPUs tell of a retirement before they take its fault.
    if (pipelineOf(core.tc()->getCpuPtr()) == Pipeline::Simple)
        core.faulted();
    return std::make_shared<Fault<Action>>(name, core, std::move(action));
}

} // anonymous namespace

gem5::Fault
kernelFault(Core &core, CauseId cause, Word detail)
{
    return makeFault(describe(cause), core,
                     [&core, cause, detail] { core.raise(cause, detail); });
}

gem5::Fault
accessFault(Core &core, const gem5::RequestPtr &request,
            const Exception &exception)
{
    if (request->isPrefetch())
        return std::make_shared<gem5::ReExec>();
    return kernelFault(core, exception.cause, exception.detail);
}

gem5::Fault
pageFault(Core &core, ProcessId owner, const gem5::RequestPtr &request,
          Access access)
{
    const VirtAddr address{request->getVaddr()};
    const Exception denial{causeOf(access), raw(address)};
    if (request->isPrefetch() ||
        core.addOn.process(owner)->pTable->lookup(raw(address)))
        return accessFault(core, request, denial);
    return makeFault("page fault", core, [=, &core] {
        Simulation &sim = core.addOn.sim;
        AddressSpace &space = sim.memory.space(owner);
        try {
            if ((!core.hart.has(Hook::SharesSpace) &&
                 !space.allows(address, access)) ||
                !space.translate(address))
                core.addOn.traps.fault(core, denial.cause, denial.detail);
        } catch (const RunFailure &error) {
            sim.kernel.jobs.abandon(error.what());
        }
    });
}

gem5::Fault
arrivalFault(Core &core)
{
    return makeFault("arrival", core, [&core] {
        const Word pc = core.tc()->pcState().instAddr();
        const auto denial =
            core.hart.awaits(pc) ? core.hart.arrive(pc) : std::nullopt;
        if (denial)
            core.raise(denial->cause, denial->detail);
        else
            core.restartAt(pc);
    });
}

gem5::Fault
hostFault(Core &core, const char *name, const std::function<void()> &action)
{
    return makeFault(name, core, action);
}

gem5::Fault
interruptFault(Core &core)
{
    return makeFault("xpc interrupt", core, [&core] {
        core.restartAt(core.tc()->pcState().instAddr());
        core.addOn.traps.interrupt(core);
    });
}

} // namespace xpc
