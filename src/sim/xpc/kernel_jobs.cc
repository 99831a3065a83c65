// How the kernel starts each job, and ends it.

#include "sim/xpc/kernel.hh"

namespace xpc
{

namespace
{

/** For the servers' handlers of SIGTERM. */
constexpr Cycle Grace = 1 << 21;

} // anonymous namespace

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
        member.initialRest = threads[member.mainThread].registers.rest;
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
Kernel::exitJob(int status)
{
    parting ? closeJob() : finishJob(status, "");
}

/** End the job if it is over or stuck; otherwise set the next alarm. */
void
Kernel::settle()
{
    os.settle();
    if (parting) {
        if (!scheduler.anyReady())
            return closeJob();
        return machine.setAlarm(parting);
    }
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
        if (member.spec.job != job)
            continue;
        names.push_back(member.spec.name);
        if (member.spec.client)
            kill(member, 0);
    }
    const bool passed = recorder.endJob(
        {status, std::move(failure), std::exchange(crashes, {}), names});
    if (runStatus == 0 && !passed)
        runStatus = status ? status : 1;
    if (finished || !dismissServers())
        closeJob();
}

/** Let each server that asks to hear of its end run once more, so that it can
 * write out its buffers. Returns whether any does. */
bool
Kernel::dismissServers()
{
    std::set<ProcessId> told;
    for (Thread &thread : threads) {
        if (!thread.alive())
            continue;
        locate(thread);
        if (!process(thread.home).dead && !told.count(thread.home) &&
            !inCall(thread) && os.signals.force(thread, SIGTERM))
            told.insert(thread.home);
        else
            scheduler.stop(thread, Thread::State::Doomed);
    }
    if (!scheduler.anyReady())
        return false;
    machine.setAlarm(parting = machine.now() + Grace);
    return true;
}

void
Kernel::closeJob()
{
    for (Process &member : processes) {
        if (member.spec.job == job)
            kill(member, 0);
    }
    for (Thread &thread : threads) {
        if (thread.alive()) // it was in a proxy or a trampoline
            chains.endThread(thread);
    }
    parting.reset();
    crashes.clear();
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

} // namespace xpc
