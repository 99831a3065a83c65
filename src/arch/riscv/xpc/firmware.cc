#include "arch/riscv/xpc/firmware.hh"

#include "arch/generic/xpc/add_on.hh"
#include "arch/riscv/regs/int.hh"
#include "cpu/base.hh"
#include "dev/serial/serial.hh"
#include "mem/xpc_engine/isa/riscv.hh"
#include "sim/core.hh"
#include "sim/system.hh"

namespace xpc::riscv
{

namespace
{

/** The extensions, by the specification's numbers. */
constexpr Word PutChar = 1, GetChar = 2, Base = 0x10, Timer = 0x54494d45,
               Ipi = 0x735049, Fence = 0x52464e43;
constexpr Word Version = 2, ProbeExtension = 3, Unsupported = -2;
constexpr int SoftwareInterrupt = 1, TimerInterrupt = 5;

void
interrupt(gem5::ThreadContext *tc, int number)
{
    tc->getCpuPtr()->postInterrupt(tc->threadId(), number, 0);
}

/** The first two arguments are a mask of cores, and the core of its bit 0. */
template <typename Visit>
void
forCores(AddOn &add_on, const Arguments &args, Visit visit)
{
    for (CoreId id = 0; id < add_on.sim.harts.size(); ++id) {
        const Word bit = id - args[1];
        if (args[1] == ~Word{0} || (bit < 64 && args[0] >> bit & 1))
            visit(add_on.core(id));
    }
}

/** Function 0 is fence.i, which gem5's caches do not need. */
void
fence(Core &core, Word function, const Arguments &args)
{
    if (function != 0)
        core.tc()->getMMUPtr()->demapPage(args[3] == PageBytes ? args[2] : 0,
                                          function == 2 ? args[4] : 0);
}

} // anonymous namespace

void
Firmware::setTimer(gem5::ThreadContext *tc)
{
    gem5::System *system = tc->getSystemPtr();
    const gem5::ContextID id = tc->contextId();
    const auto ring = [=] { interrupt(system->threads[id], TimerInterrupt); };
    gem5::Event &timer =
        timers.try_emplace(id, ring, "xpc.timer").first->second;
    if (timer.scheduled())
        system->deschedule(timer);
    const gem5::Tick period = gem5::sim_clock::Frequency / XPC_RISCV_TIMER_HZ;
    const Word time = tc->readMiscRegNoEffect(stock::MISCREG_MSCRATCH);
    if (time != 0 && time < gem5::MaxTick / period)
        system->schedule(timer, std::max(time * period, gem5::curTick()));
}

void
Firmware::serve(Core &core)
{
    gem5::ThreadContext *tc = core.tc();
    const Arguments args = core.arguments(convention().syscallArguments);
    const Word function = tc->getReg(stock::int_reg::A6);
    const auto terminal = [&]() -> gem5::SerialDevice & {
        return dynamic_cast<gem5::SerialDevice &>(
            *gem5::SimObject::find(console.c_str()));
    };
    Word answer = 0;
    switch (tc->getReg(stock::int_reg::A7)) {
    case PutChar: terminal().writeData(args[0]); break;
    case GetChar:
        answer = terminal().dataAvailable() ? terminal().readData() : ~Word{0};
        break;
    case Base: {
        const bool has =
            args[0] == Timer || args[0] == Ipi || args[0] == Fence;
        tc->setReg(stock::int_reg::A1,
                   function == 0 ? Version
                                 : function == ProbeExtension && has);
        break;
    }
    case Timer:
        tc->getCpuPtr()->clearInterrupt(tc->threadId(), TimerInterrupt, 0);
        tc->setMiscRegNoEffect(stock::MISCREG_MSCRATCH, args[0]);
        setTimer(tc);
        break;
    case Ipi:
        forCores(core.addOn, args, [&](Core &other) {
            core.paging->sendIpi(
                [&other] { interrupt(other.tc(), SoftwareInterrupt); });
        });
        break;
    case Fence:
        forCores(core.addOn, args,
                 [&](Core &other) { fence(other, function, args); });
        break;
    default: answer = Unsupported;
    }
    tc->setReg(stock::int_reg::A0, answer);
    core.restartAt(tc->pcState().instAddr() + convention().syscallBytes);
}

} // namespace xpc::riscv
