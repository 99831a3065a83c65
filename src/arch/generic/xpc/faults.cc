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
        : _name(name), core(core), action(action)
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
    return std::make_shared<Fault<Action>>(name, core, action);
}

} // anonymous namespace

gem5::Fault
kernelFault(Core &core, Cause cause, Word detail)
{
    return makeFault(describe(cause), core, [&core, cause, detail] {
        core.addOn.traps.fault(core, cause, detail);
    });
}

gem5::Fault
pageFault(Core &core, Access access, VirtAddr address)
{
    gem5::Process *process = core.tc()->getProcessPtr();
    if (process->pTable->lookup(raw(address)))
        return kernelFault(core, causeOf(access), raw(address));
    return makeFault("page fault", core, [=, &core] {
        // Another core may have mapped the page in the meantime.
        const bool mapped = process->pTable->lookup(raw(address)) ||
                            process->fixupFault(raw(address));
        if (!mapped)
            core.addOn.traps.fault(core, causeOf(access), raw(address));
    });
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
