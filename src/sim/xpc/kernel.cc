#include "sim/xpc/kernel.hh"

#include <algorithm>

#include "sim/xpc/kernel_calls.hh"
#include "sim/xpc/linux_calls.hh"

namespace xpc
{

namespace
{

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
      scheduler(threads, harts.size()), entries(config, memory, harts),
      segments(memory, threads, processes),
      chains(convention, memory, threads, processes, scheduler, segments),
      futexes(convention, config.clockHz, memory, threads, scheduler),
      replayer(isa, traces, machine, memory, scheduler, recorder, harts, tlbs),
      endpoints(convention, machine, memory, threads, scheduler, replayer),
      services{isa,   config,  convention, machine,   memory,
               harts, threads, processes,  scheduler, chains},
      dipc(services,
           [this](ProcessId home, CoreId core) -> Thread & {
               return addThread(home, core, FirstThreadTid + threads.size());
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
        return kernel.dipc.permits(
            kernel.harts[thread.core], thread.registers.engine,
            {thread.registers.pc, raw(address), size, access});
    };
}

Thread &
Kernel::addThread(ProcessId home, CoreId core, Word tid)
{
    Thread &thread = threads.emplace_back();
    thread.id = threads.size() - 1;
    thread.home = home;
    thread.core = core;
    thread.tid = tid;
    thread.registers.engine[Reg::Root] = raw(home);
    return thread;
}

Registers &
Kernel::addProcess(const ProcessSpec &spec)
{
    Process &added = processes.emplace_back();
    added.id = ProcessId{processes.size()};
    added.spec = spec;
    Thread &thread = addThread(added.id, spec.core, spec.pid);
    added.mainThread = thread.id;
    return thread.registers;
}

void
Kernel::start()
{
    startJob();
}

void
Kernel::startJob()
{
    bool global = false;
    for (Process &member : processes) {
        if (member.spec.job != job)
            continue;
        member.entryPc = threads[member.mainThread].registers.pc;
        if (!inGlobalWindow(member.entryPc))
            continue;
        if (!booted)
            boot();
        if (!std::exchange(global, true))
            dipc.startJob();
        dipc.addProcess(member);
    }

    // Servers go first, so that they are waiting when a client looks.
    for (const bool client : {false, true}) {
        for (const Process &member : processes) {
            if (member.spec.job != job || member.spec.client != client)
                continue;
            Thread &thread = threads[member.mainThread];
            scheduler.makeReady(thread);
            if (booted)
                provision(thread);
        }
    }
    recorder.beginJob(job);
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
        home.segList = memory.allocate(Word{XPC_SLOTS} * XPC_SLOT_BYTES);
    thread.identity =
        entries.createRuntime(home.id, thread.registers.threadPointer);

    const Word link_bytes = config.linkDepth * XPC_LINK_BYTES;
    const Word link = raw(memory.allocatePages(link_bytes));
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

void
Kernel::locate(Thread &thread)
{
    if (thread.dipc.active())
        dipc.stacks.locate(thread);
    else if (skybridge::SkyBridge::takesPart(thread))
        skyBridge.locate(thread);
}

std::optional<Answer>
Kernel::beforeLinuxCall(const EngineRegisters &regs, Word number,
                        const Arguments &args)
{
    return regs[Reg::Space]
               ? dipc.pages.before(ProcessId{regs[Reg::Root]}, number, args)
               : std::nullopt;
}

Answer
Kernel::afterLinuxCall(const EngineRegisters &regs, Word number,
                       const Arguments &args, Answer result)
{
    const ProcessId caller{regs[Reg::Root]};
    return regs[Reg::Space]
               ? dipc.pages.after(caller, dipc.objects.defaultTag(caller),
                                  number, args, result)
               : result;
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
Kernel::scopeOf(Word number, ProcessId caller) const
{
    if (KernelCalls::claims(number))
        return booted ? KernelCalls::scopeOf(number) : Scope::AllCores;
    return LinuxCalls::scopeOf(*this, number, caller);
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
    if (const Deputy deputy(*this, thread); KernelCalls::claims(number)) {
        if (!booted)
            boot();
        KernelCalls(*this, thread, args).run(number);
    } else {
        LinuxCalls(*this, thread, args).run(number);
    }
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
        thread.registers.gprs[convention.result] = 0;
        thread.registers.gprs[convention.callStatus] = Answer{XPC_EDEAD};
        thread.registers.pc += XPC_INSTRUCTION_BYTES;
    } else if (!deliver(thread, reportOf(thread, cause, detail))) {
        crash(thread, cause, detail);
    }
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
Kernel::exitProcess(Thread &thread, int status)
{
    Process &leaving = process(thread.registers.process());
    if (status != 0 && !leaving.spec.client)
        crashes.push_back(reportOf(thread, Cause::Exit, status));
    kill(leaving, status);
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
}

void
Kernel::alarm()
{
    chains.expireDeadlines(machine.now());
    futexes.expire(machine.now());
    dipc.alarm();
    skyBridge.alarm();
    settle();
}

void
Kernel::exitJob(int status)
{
    finishJob(status, "");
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
    consider(futexes.nextTimeout());
    consider(dipc.endOfSlice());
    for (const Thread &thread : threads) {
        for (const Timeout &timeout : thread.timeouts)
            consider(timeout.expires);
    }
    return next;
}

/** End the job if it is over or stuck; otherwise set the next alarm. */
void
Kernel::settle()
{
    int status = 0;
    bool running = false;
    for (const Process &member : processes) {
        if (member.spec.job != job || !member.spec.client)
            continue;
        running = running || !member.dead;
        status = status ? status : member.status;
    }
    if (!running)
        return finishJob(status, "");

    const std::optional<Cycle> next = nextAlarm();
    if (!next && !scheduler.anyReady())
        return finishJob(1, describeDeadlock());
    machine.setAlarm(next);
}

std::string
Kernel::describeDeadlock() const
{
    for (const Thread &thread : threads) {
        if (thread.state == Thread::State::AwaitingName) {
            return processes[indexOf(thread.registers.process())].spec.name +
                   " waits for the name '" + thread.awaitedName +
                   "', and no process is left to publish it";
        }
    }
    return "deadlock: every thread is waiting";
}

void
Kernel::finishJob(int status, std::string failure)
{
    std::vector<std::string> names;
    for (Process &member : processes) {
        if (member.spec.job == job) {
            names.push_back(member.spec.name);
            kill(member, 0);
        }
    }
    for (Thread &thread : threads) {
        if (thread.alive()) // it was in a proxy or a trampoline
            chains.endThread(thread);
    }
    const bool passed = recorder.endJob(
        {status, std::move(failure), std::exchange(crashes, {}), names});
    if (runStatus == 0 && !passed)
        runStatus = status ? status : 1;

    entries.reset();
    endpoints.reset();
    skyBridge.reset();
    machine.setAlarm({});
    if (!finished && job < processes.back().spec.job) {
        ++job;
        return startJob();
    }
    finished = true;
    machine.halt(runStatus);
}

void
Kernel::abandon(const std::string &why)
{
    // Cores may be running, so their threads are dropped and not unwound.
    for (Thread &thread : threads)
        scheduler.stop(thread, Thread::State::Dead);
    if (!std::exchange(finished, true))
        finishJob(1, why);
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
    archive(threads, processes, scheduler, entries, segments, futexes,
            replayer, endpoints, dipc, skyBridge, booted, finished, job,
            runStatus, crashes);
    if (archive.isLoading() && !finished)
        settle();
}

} // namespace xpc
