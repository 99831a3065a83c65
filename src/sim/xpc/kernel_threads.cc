// The kernel's threads, and what Linux's system calls ask about them.

#include "sim/xpc/kernel.hh"
#include "sim/xpc/syscalls/signal_frames.hh"

namespace xpc
{

namespace
{

/** At one time. */
constexpr std::size_t MaxThreads = 65536;

} // anonymous namespace

Thread &
Kernel::addThread(ProcessId home, CoreId core)
{
    std::vector<ThreadId> &spare = reaped[home];
    if (spare.empty()) {
        spare.push_back(threads.size());
        threads.emplace_back();
    }
    Thread &thread = threads[spare.back()] = {};
    thread.id = spare.back();
    spare.pop_back();
    thread.home = home;
    thread.core = core;
    thread.tid = FirstThreadTid + threadsMade++;
    thread.registers.engine[Reg::Root] = raw(home);
    return thread;
}

Thread *
Kernel::newThread(ProcessId home, CoreId core)
{
    return threads.size() < MaxThreads || !reaped[home].empty()
               ? &addThread(home, core)
               : nullptr;
}

void
Kernel::startThread(Thread &thread, const Thread &parent)
{
    if (parent.dipc.manager)
        return dipc.stacks.adopt(thread);
    if (booted)
        provision(thread);
    else
        machine.plainThreadCreated(thread.home);
    scheduler.makeReady(thread);
}

void
Kernel::endThread(Thread &thread)
{
    entries.dropRuntime(thread.identity);
    chains.endThread(thread);
    if (thread.id != process(thread.home).mainThread && !thread.replyTo)
        reaped[thread.home].push_back(thread.id);
}

void
Kernel::endTurns()
{
    for (CoreId core = 0; core < scheduler.cores(); ++core) {
        if (scheduler.endOfTurn(core).value_or(Never) > machine.now())
            continue;
        Thread &thread = *scheduler.current(core);
        if (inTransit(thread))
            continue;
        locate(thread);
        scheduler.yield(core);
        try {
            abortSequence(Call(os, thread));
        } catch (const CallError &) {
            dieOfSignal(process(thread.home), nullptr, SIGSEGV);
        }
    }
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
Kernel::dieOfSignal(Process &victim, Thread *thread, int signal)
{
    if (thread && thread->state == Thread::State::Doomed)
        return crash(*thread, Cause::Signal, signal);
    crashes.push_back({raw(Cause::Signal),
                       threads[victim.mainThread].registers.pc,
                       static_cast<Word>(signal), indexInJob(victim.id)});
    kill(victim, 1);
}

void
Kernel::locate(Thread &thread)
{
    if (thread.dipc.active())
        dipc.stacks.locate(thread);
    else if (skybridge::SkyBridge::takesPart(thread))
        skyBridge.locate(thread);
}

bool
Kernel::inCall(Thread &thread)
{
    return thread.depth != 0 || !LinkStack(memory, thread.registers).empty();
}

bool
Kernel::inTransit(const Thread &thread) const
{
    return thread.replay.running() || inKernelBlock(thread.registers.pc) ||
           skybridge::SkyBridge::inTrampoline(thread);
}

bool
Kernel::inSameDomain(const Thread &thread, Word address) const
{
    const auto tag = [&](Word at) {
        return services.pages().at(GlobalSpace, at).attributes.tag();
    };
    return !thread.dipc.active() ||
           (tag(address) == tag(thread.registers.pc) &&
            !thread.registers.engine[Reg::Arriving]);
}

bool
Kernel::permits(const Thread &thread, VirtAddr address, Word size,
                Access access) const
{
    return dipc.permits(harts[thread.core], thread.registers.engine,
                        {thread.registers.pc, raw(address), size, access});
}

std::optional<Answer>
Kernel::beforeCall(const Thread &thread, Word number, const Arguments &args)
{
    if (skybridge::SkyBridge::takesPart(thread))
        return skyBridge.scanner.before(thread.registers.process(), number,
                                        args);
    return thread.dipc.active()
               ? dipc.pages.before(thread.registers.process(), number, args)
               : std::nullopt;
}

Answer
Kernel::afterCall(const Thread &thread, Word number, const Arguments &args,
                  Answer result)
{
    const ProcessId caller = thread.registers.process();
    return thread.dipc.active() && thread.alive()
               ? dipc.pages.after(caller, dipc.objects.defaultTag(caller),
                                  number, args, result)
               : result;
}

} // namespace xpc
