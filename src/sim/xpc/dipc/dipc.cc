#include "sim/xpc/dipc/dipc.hh"

namespace xpc::dipc
{

namespace
{

/** A callee that has timed out may never wait, so it alone is preempted. */
constexpr Cycle Slice = 4096;

} // anonymous namespace

void
Dipc::startJob()
{
    objects.reset();
    domains.start();
}

void
Dipc::addProcess(const Process &process)
{
    if (Block(process.entryPc).owner() != process.id) {
        throw std::runtime_error(
            process.spec.name + " is process " +
            std::to_string(indexOf(process.id)) +
            ", and was placed as process " +
            std::to_string(indexOf(Block(process.entryPc).owner())));
    }
    services.memory.joinGlobalSpace(process.id);
    pages.load(process, objects.addProcess(process.id));
}

bool
Dipc::absorbs(Thread &thread)
{
    if (!services.dead(thread.registers.process()) &&
        thread.depth >= thread.dipc.floor)
        return false;
    stacks.unwind(thread, XPC_EDEAD);
    return true;
}

bool
Dipc::contains(Thread &thread)
{
    if (thread.depth == 0 ||
        stacks.proxyOf(thread, thread.depth).crossesProcesses)
        return false;
    stacks.unwind(thread, XPC_EDEAD);
    return true;
}

bool
Dipc::blamesCaller(const Thread &thread, Cause cause, Word address) const
{
    // What the thread has had since it last came into this process.
    Word entry = thread.depth;
    bool own_dcs = false, own_stack = false;
    for (; entry > 0; --entry) {
        const Proxy &proxy = stacks.proxyOf(thread, entry);
        own_dcs = own_dcs || proxy.has(DIPC_DCS_CONFIDENTIALITY);
        own_stack = own_stack || proxy.splitsStack();
        if (proxy.crossesProcesses)
            break;
    }
    const ProcessId callee = thread.registers.process();
    if (entry == 0 || stacks.proxyOf(thread, entry).process != callee)
        return false;
    switch (cause) {
    case Cause::Load:
    case Cause::Store:
    case Cause::DomainLoad:
    case Cause::DomainStore:
    case Cause::Capability: return ownerOf(address, callee) != callee;
    case Cause::Dcs: return !own_dcs;
    case Cause::Proxy: return !own_stack && stacks.outOfStack(thread);
    default: return false;
    }
}

// A thread in a proxy, or in a deeper callee, goes on. It faults once it
// reaches the dead process's code.
void
Dipc::cutOut(ProcessId dead)
{
    pages.stopExecution(dead);
    objects.dropProcess(dead);
    for (Thread &thread : services.threads) {
        if (!thread.alive() || !thread.dipc.active())
            continue;
        stacks.locate(thread);
        Registers &registers = thread.registers;
        if (registers.process() == dead && stacks.settled(thread)) {
            stacks.unwind(thread, XPC_EDEAD);
        } else if (thread.state == Thread::State::AwaitingGuest) {
            services.scheduler.makeReady(thread);
        } else if (Block::of(dead).holds(registers.pc, 1) &&
                   !registers.engine[Reg::Arriving]) {
            registers.engine[Reg::Arriving] = registers.pc;
        }
    }
}

Answer
Dipc::limitCall(Thread &thread, std::optional<Cycle> expires, Word address)
{
    const Proxy *proxy = objects.proxyAt(address);
    if (expires && (!proxy || !proxy->splitsStack() ||
                    !proxy->has(DIPC_DCS_CONFIDENTIALITY)))
        return XPC_EINVAL;
    thread.limitCall(expires ? proxy->entry : 0, expires);
    return XPC_OK;
}

Thread &
Dipc::copyOf(Thread &thread)
{
    Thread &copy = addThread(thread.registers.process(),
                             services.scheduler.leastLoaded());
    copy.registers = thread.registers;
    for (const Reg own : {Reg::Cap, Reg::Link, Reg::LinkBase, Reg::LinkLimit})
        copy.registers.engine[own] = 0;
    copy.futex = thread.futex;
    copy.posix.wait = thread.posix.wait;
    copy.awaitedName = thread.awaitedName;
    if (thread.state == Thread::State::Ready)
        services.scheduler.makeReady(copy);
    else
        copy.state = thread.state;
    return copy;
}

void
Dipc::expire(Thread &thread)
{
    stacks.locate(thread);
    auto &timeouts = thread.timeouts;
    const auto due =
        std::find_if(timeouts.begin(), timeouts.end(), [&](const Timeout &t) {
            return t.expires <= services.machine.now();
        });
    if (due == timeouts.end())
        return;
    due->expires = services.soon();
    if (!stacks.settled(thread) ||
        thread.registers.pc - MissHandlerPage < PageBytes)
        return;

    const Timeout limit = *due;
    if (thread.depth < limit.depth ||
        (thread.depth > limit.depth &&
         stacks.proxyOf(thread, limit.depth + 1).entry != limit.through)) {
        timeouts.erase(due); // a callee has left it behind
    } else if (thread.depth == limit.depth) {
        if (thread.state == Thread::State::AwaitingGuest) {
            timeouts.erase(due);
            stacks.fail(thread, XPC_ETIMEOUT);
        } else if (thread.state != Thread::State::Ready) {
            timeouts.erase(due);
        }
    } else if (stacks.split(thread, limit.depth + 1,
                            [&]() -> Thread & { return copyOf(thread); })) {
        timeouts.erase(due, timeouts.end());
    }
}

void
Dipc::alarm()
{
    // By number, as a split adds a thread.
    for (ThreadId id = 0; id < services.threads.size(); ++id) {
        Thread &thread = services.threads[id];
        if (thread.alive() && thread.dipc.active() && !thread.timeouts.empty())
            expire(thread);
    }
    for (CoreId core = 0; core < services.scheduler.cores(); ++core) {
        const Thread *thread = services.scheduler.current(core);
        if (thread && thread->dipc.floor &&
            thread->registers.pc - MissHandlerPage >= PageBytes)
            services.scheduler.yield(core);
    }
}

std::optional<Cycle>
Dipc::endOfSlice()
{
    for (CoreId core = 0; core < services.scheduler.cores(); ++core) {
        const Thread *thread = services.scheduler.current(core);
        if (thread && thread->dipc.floor && services.scheduler.contended(core))
            return (services.machine.now() / Slice + 1) * Slice;
    }
    return {};
}

} // namespace xpc::dipc
