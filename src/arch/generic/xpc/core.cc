#include "arch/generic/xpc/core.hh"

#include "arch/generic/isa.hh"
#include "arch/generic/xpc/add_on.hh"
#include "arch/generic/xpc/debug.hh"
#include "sim/process.hh"
#include "sim/system.hh"

namespace xpc
{

namespace
{

void
readRegister(gem5::ThreadContext *tc, const gem5::RegId &id, void *to)
{
    if (!id.is(gem5::MiscRegClass))
        return tc->getReg(id, to);
    const Word value = tc->readMiscRegNoEffect(id.index());
    std::memcpy(to, &value, sizeof(value));
}

void
writeRegister(gem5::ThreadContext *tc, const gem5::RegId &id, const void *from)
{
    if (!id.is(gem5::MiscRegClass))
        return tc->setReg(id, from);
    Word value = 0;
    std::memcpy(&value, from, sizeof(value));
    tc->setMiscRegNoEffect(id.index(), value);
}

} // anonymous namespace

Core::Core(AddOn &add_on, CoreId id)
    : addOn(add_on), id(id), hart(add_on.sim.harts[id]),
      walker(add_on, id, add_on.sim.tlbs[id]), stall(*this),
      renamed(hart.regs), checks(*this), rights(add_on.sim.memory)
{}

std::string
Core::name() const
{
    return addOn.name() + ".core" + std::to_string(id);
}

gem5::ThreadContext *
Core::tc() const
{
    return addOn.system().threads[static_cast<gem5::ContextID>(id)];
}

void
Core::describe(Frame &frame, Word pc, const Program &program) const
{
    gem5::ThreadContext *context = tc();
    frame.hart = &hart;
    frame.regs = &hart.regs;
    frame.pc = pc;
    frame.nextPc = pc + program.bytes;
    frame.threadPointer = addOn.port.threadPointer(context);
    frame.privileged = !context->getIsaPtr()->inUserMode();
}

void
Core::writeLatch(unsigned index, Word value)
{
    if (index < latch::Gpr)
        staged.values[index - latch::Value] = value;
    else if (index < latch::Commit)
        staged.gprs[index - latch::Gpr] = value;
    else if (index == latch::Commit)
        commit(addOn.sim.instructions[value]);
    else if (index == latch::Ticket)
        renamed.retire(value);
    else if (index == latch::Jump)
        jump(value);
    else if (index == latch::Pay)
        stall.note(static_cast<Priced>(value));
    else
        leaveFeed();
}

void
Core::commit(const Program &program)
{
    gem5::ThreadContext *context = tc();
    const Word pc = context->pcState().instAddr();
    const ProcessId before = process();
    if (held)
        held->program = &program;
    else
        committed = {before, pc, 0, &program, memberAt(pc)};

    describe(staged, pc, program);
    const Word rechecks = hart.chip.rechecks();
    const Transfer transfer = program.commit.apply(hart, staged);
    DPRINTF(Xpc, "%s at %#x in process %d; next %#x in process %d\n",
            program.mnemonic, pc, indexOf(before), transfer.pc,
            indexOf(process()));
    checks.committed(program, pc, transfer.pc);
    if (!program.commit.redirects)
        return;

    if (hart.chip.rechecks() != rechecks && !paging)
        addOn.traps.synchronise();

    if (transfer.switched)
        spaceChanged();
    addOn.port.setThreadPointer(context, transfer.threadPointer);
    stall.bill.afterCommit(program, transfer, stall.since(), addOn.now());
    stall.settle();
    jump(transfer.pc);
}

void
Core::leaveFeed()
{
    const Registers &after = addOn.sim.kernel.feed->after(id);
    Registers now;
    save(now);
    loadAllButPc(after, now);
    jump(after.pc);
}

void
Core::jump(Word target) const
{
    gem5::ThreadContext *context = tc();
    const std::unique_ptr<gem5::PCStateBase> next(context->pcState().clone());
    next->as<gem5::GenericISA::PCStateWithNext>().npc(target);
    context->pcState(*next);
}

void
Core::bindProcess()
{
    gem5::ThreadContext *context = tc();
    gem5::Process *old = context->getProcessPtr();
    gem5::Process *next = addOn.process(process());
    if (old != next) {
        old->revokeThreadContext(context->contextId());
        next->assignThreadContext(context->contextId());
        context->setProcessPtr(next);
    }
    addOn.port.followProcess(context);
}

void
Core::spaceChanged()
{
    forgetFetchedBytes(tc()->getCpuPtr());
    if (paging)
        return paging->engineSwitched();
    bindProcess();
    addOn.sim.tlbs[id].switchSpace();
}

Arguments
Core::arguments(const std::array<unsigned, 6> &numbers) const
{
    Arguments args{};
    for (std::size_t i = 0; i < args.size(); ++i)
        args[i] = tc()->getReg(addOn.port.gpr(numbers[i]));
    return args;
}

void
Core::save(Registers &registers) const
{
    gem5::ThreadContext *context = tc();
    const IsaPort &port = addOn.port;
    for (unsigned n = 0; n < conventionOf(port.isa()).gprs; ++n)
        registers.gprs[n] = context->getReg(port.gpr(n));
    registers.pc = context->pcState().instAddr();
    registers.threadPointer = port.threadPointer(context);
    registers.engine = hart.regs;
    registers.rest.clear();
    for (const gem5::RegId &reg : port.otherRegisters()) {
        const std::size_t at = registers.rest.size();
        registers.rest.resize(at + reg.regClass().regBytes());
        readRegister(context, reg, &registers.rest[at]);
    }
}

void
Core::load(const Registers &registers)
{
    Registers now;
    save(now);
    if (now == registers)
        return;
    loadAllButPc(registers, now);
    restartAt(registers.pc);
}

void
Core::loadAllButPc(const Registers &registers, const Registers &now)
{

    gem5::ThreadContext *context = tc();
    const IsaPort &port = addOn.port;
    for (unsigned n = 0; n < conventionOf(port.isa()).gprs; ++n)
        context->setReg(port.gpr(n), registers.gprs[n]);
    port.setThreadPointer(context, registers.threadPointer);
    if (now.rest != registers.rest) {
        std::size_t at = 0;
        for (const gem5::RegId &reg : port.otherRegisters()) {
            writeRegister(context, reg, &registers.rest[at]);
            at += reg.regClass().regBytes();
        }
    }
    renamed.clear();
    if (hart.load(registers.engine))
        spaceChanged();
    else if (now.process() != process())
        bindProcess();
}

void
Core::restartAt(Word pc) const
{
    const std::unique_ptr<gem5::PCStateBase> state(tc()->pcState().clone());
    state->set(pc);
    tc()->pcState(*state);
}

void
Core::raise(CauseId cause, Word detail)
{
    if (paging)
        paging->raise(cause, detail);
    else
        addOn.traps.fault(*this, cause, detail);
}

// gem5 calls this for every instruction, so the usual case comes first.
[[gnu::flatten]] void
Core::retired(Word pc, Pipeline pipeline)
{
    const Cycle now = addOn.now(), since = stall.retired(pc, now);
    if (paging && !addOn.host->retiring(pc))
        return committed.reset();
    const bool woken = paging && now > since + 1 &&
                       tc()->readLastActivate() > addOn.tickOf(since);
    if (woken || pipeline == Pipeline::O3 || held || committed ||
        justFaulted() ||
        !addOn.sim.recorder.retireAsBefore(id, process(), pc, now))
        report(pc, pipeline, since, now);
}

[[gnu::noinline]] void
Core::report(Word pc, Pipeline pipeline, Cycle since, Cycle now)
{
    flushRetirement();
    if (justFaulted())
        return;
    held = {process(), pc, now, nullptr, memberAt(pc)};
    if (committed) {
        held = std::exchange(committed, {});
        held->cycle = now;
    }
    walkedWhenHeld = hart.counters[Counter::WalkCycles];
    if (paging && now > since + 1)
        countSleep(since);
    Feed *feed = addOn.sim.kernel.feed;
    const bool fed = feed && feed->covers(pc);
    if (pipeline != Pipeline::O3 || fed)
        flushRetirement();
    else
        addOn.sim.recorder.callTree.anticipate(id);

    if (const StandIn *inst = fed ? feed->next(id) : nullptr) {
        stall.bill.note(inst->event, since);
        feed->advance(id, now);
        stall.settle();
    }
}

std::optional<Member>
Core::memberAt(Word pc)
{
    return paging ? std::optional(addOn.host->members.on(*this, pc))
                  : std::nullopt;
}

void
Core::countSleep(Cycle since)
{
    const Cycle woke = tc()->readLastActivate() / addOn.tickOf(1);
    const Cycle slept =
        std::max(since, tc()->readLastSuspend() / addOn.tickOf(1));
    if (woke > slept)
        hart.counters[Counter::IdleCycles] += woke - slept;
}

void
Core::faulted()
{
    flushRetirement();
    faultedAt = gem5::curTick();
}

void
Core::flushRetirement()
{
    if (!held)
        return;
    Retirement retirement = *held;
    retirement.walkedSince =
        hart.counters[Counter::WalkCycles] - walkedWhenHeld;
    held.reset();
    Recorder &recorder = addOn.sim.recorder;
    if (!retirement.program &&
        recorder.retireAsBefore(id, retirement.process, retirement.pc,
                                retirement.cycle))
        return;
    recorder.retire(id, retirement);
    if (!retirement.program)
        recorder.expectMore(id, retirement.process, retirement.pc);
}

} // namespace xpc
