#include "sim/xpc/kernel.hh"

#include <algorithm>

#include "sim/xpc/kernel_calls.hh"

namespace xpc
{

namespace
{

constexpr Word TurnsInSecond = 1000;

bool
raisedByEngine(Cause cause)
{
    return raw(cause) <= raw(Cause::LinkUnderflow);
}

} // anonymous namespace

Kernel::Kernel(Isa isa, const Config &config, const Settings &settings,
               Machine &machine, KernelMemory &memory,
               std::vector<Hart> &harts, std::deque<TlbModel> &tlbs,
               Recorder &recorder, const TraceImage &traces)
    : isa(isa), config(config), convention(conventionOf(isa)),
      machine(machine), memory(memory), harts(harts), recorder(recorder),
      scheduler(threads, machine, harts.size(),
                config.clockHz / TurnsInSecond),
      entries(config, memory, harts), segments(memory, threads, processes),
      chains(convention, memory, threads, processes, scheduler, segments),
      os(isa, config.clockHz, machine, memory, threads, processes, scheduler,
         *this),
      replayer(isa, traces, machine, memory, scheduler, recorder, harts, tlbs),
      endpoints(convention, machine, memory, threads, scheduler, replayer),
      services{isa,   config,  convention, machine,   memory,
               harts, threads, processes,  scheduler, chains},
      dipc(services,
           [this](ProcessId home, CoreId core) -> Thread & {
               return addThread(home, core);
           }),
      skyBridge(services, settings.flag("skybridge.scan"))
{}

Kernel::Deputy::Deputy(Kernel &kernel, const Thread &thread)
    : memory(kernel.memory)
{
    if (!thread.dipc.active())
        return;
    memory.permit = [&kernel, &thread](VirtAddr address, Word size,
                                       Access access) {
        return kernel.permits(thread, address, size, access);
    };
}

Registers &
Kernel::addProcess(const ProcessSpec &spec)
{
    Process &added = processes.emplace_back();
    added.id = ProcessId{processes.size()};
    added.spec = spec;
    memory.addSpace(added.id);
    Thread &thread = addThread(added.id, spec.core);
    thread.tid = spec.pid;
    added.mainThread = thread.id;
    return thread.registers;
}

void
Kernel::boot()
{
    booted = true;
    entries.boot();
    for (Thread &thread : threads) {
        if (thread.alive())
            provision(thread);
    }
}

void
Kernel::provision(Thread &thread)
{
    Process &home = process(thread.home);
    if (raw(home.segList) == 0)
        home.segList = memory.allocate(Word{XPC_SLOTS} * XPC_SLOT_BYTES,
                                       Zone::EngineTables);
    thread.identity =
        entries.createRuntime(home.id, thread.registers.threadPointer);

    const Word link_bytes = config.linkDepth * XPC_LINK_BYTES;
    const Word link = raw(memory.allocatePages(link_bytes, Zone::LinkStacks));
    EngineRegisters &engine = thread.registers.engine;
    engine[Reg::EntryTable] = raw(entries.table());
    engine[Reg::EntryTableSize] = config.entries;
    engine[Reg::Cap] = raw(thread.identity);
    engine[Reg::Link] = engine[Reg::LinkBase] = link;
    engine[Reg::LinkLimit] = link + link_bytes;
    engine[Reg::SegList] = raw(home.segList);
    if (memory.isGlobal(home.id))
        dipc.stacks.provision(thread);
    skyBridge.provision(thread);
}

Registers &
Kernel::park(CoreId core)
{
    return scheduler.current(core)->registers;
}

const Registers *
Kernel::resume(CoreId core)
{
    const Thread *thread = scheduler.current(core);
    return thread ? &thread->registers : nullptr;
}

Kernel::Scope
Kernel::scopeOf(Word number, const Arguments &args, ProcessId caller) const
{
    if (KernelCalls::claims(number))
        return booted ? KernelCalls::scopeOf(number) : Scope::AllCores;
    if (!os.isExit(number))
        return os.stopsMachine(number, args) ? Scope::AllCores
                                             : Scope::ThisCore;

    // Like stock gem5, leave the other cores alone if nothing that goes on
    // running can be affected.
    const bool only_clients =
        std::all_of(processes.begin(), processes.end(), [](const Process &p) {
            return p.spec.client && p.spec.job == 0;
        });
    const auto running =
        std::count_if(threads.begin(), threads.end(), [&](const Thread &t) {
            return t.home == caller && t.state == Thread::State::Ready;
        });
    const bool contained = processes.size() == 1 || running == 1;
    return !booted && only_clients && contained ? Scope::ThisCore
                                                : Scope::AllCores;
}

bool
Kernel::readsMemory(Word number) const
{
    const Word call = number - XPC_SYS_BASE;
    return booted && call != XPC_SYS_REPLAY && call != XPC_SYS_CALL &&
           call != XPC_SYS_REPLY_RECV;
}

void
Kernel::syscall(CoreId core)
{
    Thread &thread = *scheduler.current(core);
    const Word number = thread.registers.gprs[convention.syscallNumber];
    Arguments args{};
    for (std::size_t i = 0; i < args.size(); ++i)
        args[i] = thread.registers.gprs[convention.syscallArguments[i]];

    locate(thread);
    const Scope scope = scopeOf(number, args, thread.registers.process());
    if (const Deputy deputy(*this, thread); KernelCalls::claims(number)) {
        if (!booted)
            boot();
        KernelCalls(*this, thread, args).run(number);
    } else {
        os.serve(thread);
    }
    if (scope == Scope::AllCores)
        os.signals.deliverAll();
    settle();
}

void
Kernel::fault(CoreId core, Cause cause, Word detail)
{
    if (!booted && raisedByEngine(cause))
        return boot(); // and the instruction tries again

    Thread &thread = *scheduler.current(core);
    locate(thread);
    if (thread.dipc.active() && dipc.absorbs(thread))
        return settle();
    // The trampoline will see that it has not moved, and ask for the switch.
    if (cause == Cause::Vmfunc && skybridge::SkyBridge::inTrampoline(thread)) {
        thread.registers.pc += XPC_VMFUNC_BYTES;
        return;
    }
    if (cause == Cause::Illegal && thread.dipc.active() &&
        inKernelBlock(thread.registers.pc))
        cause = Cause::Proxy;
    countFault(harts[core], cause);
    recorder.timeline.fault(core, machine.now(), cause, thread.registers.pc);
    if (cause == Cause::InvalidLinkage && chains.callerIsDead(thread)) {
        chains.unwind(thread, XPC_EDEAD);
    } else if (cause == Cause::InvalidEntry &&
               entries.orphaned(EntryId{detail})) {
        skipCall(thread, XPC_EDEAD);
    } else if (!deliver(thread, reportOf(thread, cause, detail)) &&
               !os.signals.raiseFault(thread, cause, detail)) {
        if (cause == Cause::LinkOverflow)
            skipCall(thread, XPC_ENOSPACE);
        else if (!blamesCaller(thread, cause, detail) || !refuseCall(thread))
            crash(thread, cause, detail);
    }
    os.signals.deliverAll();
    settle();
}

Word
Kernel::indexInJob(ProcessId id) const
{
    const auto first =
        std::find_if(processes.begin(), processes.end(),
                     [&](const Process &p) { return p.spec.job == job; });
    return raw(id) - raw(first->id);
}

FaultReport
Kernel::reportOf(const Thread &thread, Cause cause, Word detail) const
{
    return {raw(cause), thread.registers.pc, detail,
            indexInJob(thread.registers.process())};
}

bool
Kernel::deliver(Thread &thread, const FaultReport &report)
{
    // The fault is ours, and the program must not carry on as if it were its
    // own.
    if (report.cause == raw(Cause::Unsupported))
        return false;
    // A proxy that is cut short may hold the other side's capabilities.
    if (thread.dipc.active() && inKernelBlock(report.pc) &&
        report.cause != raw(Cause::Proxy) &&
        thread.registers.engine[Reg::Arriving] != report.pc)
        return false;
    auto catcher = thread.popCatcher();
    if (!catcher)
        return false;
    catcher->registers.engine = thread.registers.engine;
    catcher->registers.engine[Reg::Arriving] = 0;
    catcher->registers.gprs[convention.result] = report.cause;
    thread.registers = std::move(catcher->registers);
    const Deputy deputy(*this, thread);
    memory.write(thread.registers.process(), catcher->report, report);
    return true;
}

void
Kernel::crash(Thread &thread, Cause cause, Word detail)
{
    crashes.push_back(reportOf(thread, cause, detail));
    if (!thread.dipc.active() || !dipc.contains(thread))
        kill(process(thread.registers.process()), 1);
}

void
Kernel::kill(Process &victim, int status)
{
    if (victim.dead)
        return;
    victim.dead = true;
    victim.status = status;
    entries.dropProcess(victim.id);
    chains.cutOut(victim.id);
    if (memory.isGlobal(victim.id))
        dipc.cutOut(victim.id);
    if (skyBridge.lists.has(victim.id))
        skyBridge.cutOut(victim.id);
    endpoints.dropProcess(victim.id);
    os.dropProcess(victim.id);
}

void
Kernel::alarm()
{
    if (parting.value_or(Never) <= machine.now())
        return closeJob();
    chains.expireDeadlines(machine.now());
    os.alarm();
    dipc.alarm();
    skyBridge.alarm();
    os.signals.deliverAll();
    endTurns();
    settle();
}

std::optional<Cycle>
Kernel::nextAlarm()
{
    std::optional<Cycle> next;
    const auto consider = [&](std::optional<Cycle> time) {
        if (time && (!next || *time < *next))
            next = time;
    };
    consider(chains.nextDeadline());
    consider(os.nextAlarm());
    for (CoreId core = 0; core < scheduler.cores(); ++core) {
        if (const auto end = scheduler.endOfTurn(core))
            consider(*end > machine.now() ? *end : services.soon());
    }
    consider(dipc.endOfSlice());
    for (const Thread &thread : threads) {
        for (const Timeout &timeout : thread.timeouts)
            consider(timeout.expires);
    }
    return next;
}

void
Kernel::transfer(Archive &archive)
{
    Word count = processes.size();
    archive(count);
    if (count != processes.size()) {
        throw std::runtime_error("the checkpoint has " +
                                 std::to_string(count) +
                                 " processes, and this system has " +
                                 std::to_string(processes.size()));
    }
    archive(threads, processes, scheduler, entries, segments, os.tickets,
            replayer, endpoints, dipc, skyBridge, booted, finished, job,
            runStatus, crashes);
    if (archive.has(Archive::OwnSyscalls)) {
        archive(os, parting, threadsMade, reaped);
    } else {
        threadsMade = threads.size();
        for (Process &member : processes)
            member.initialRest = threads[member.mainThread].registers.rest;
    }
    if (archive.isLoading() && !finished)
        settle();
}

} // namespace xpc
