#include "sim/xpc/kernel_calls.hh"

#include "sim/xpc/domain_calls.hh"

#include <algorithm>

namespace xpc
{

namespace
{

constexpr std::size_t MaxCatchers = 1024;

/** Long enough to mean never, short enough for gem5's 64-bit ticks. */
constexpr Cycle MaxTimeout = Cycle{1} << 42;

} // anonymous namespace

bool
KernelCalls::claims(Word number)
{
    return number - XPC_SYS_BASE < 0x100;
}

Kernel::Scope
KernelCalls::scopeOf(Word number)
{
    switch (number - XPC_SYS_BASE) {
    case XPC_SYS_SELF:
    case XPC_SYS_PROCESS:
    case XPC_SYS_THREAD_OF:
    case XPC_SYS_SERVE:
    case XPC_SYS_YIELD:
    case XPC_SYS_TIMEOUT:
    case XPC_SYS_TRY:
    case XPC_SYS_END_TRY:
    case XPC_SYS_INSPECT:
    case XPC_SYS_CORE:
    case XPC_SYS_REPLAY:
    case XPC_SYS_CALL:
    case XPC_SYS_DOM_DEFAULT:
    case XPC_SYS_DIPC_ERROR:
    case XPC_SYS_DIPC_TIMEOUT:
    case XPC_SYS_SKY_TIMEOUT:
    case XPC_SYS_REPLY_RECV: return Kernel::Scope::ThisCore;
    default: return Kernel::Scope::AllCores;
    }
}

KernelCalls::KernelCalls(Kernel &kernel, Thread &thread, const Arguments &args)
    : kernel(kernel), thread(thread), args(args),
      process(kernel.process(thread.registers.process())),
      self(PhysAddr{thread.registers.engine[Reg::Cap]})
{
    // Only xcall changes the runtime state along with the process.
    if (kernel.entries.processOf(self) != process.id && thread.callsUnlinked())
        self = kernel.threads[process.mainThread].identity;
}

void
KernelCalls::run(Word number)
{
    if (!thread.callsUnlinked())
        kernel.entries.setThreadPointer(self, thread.registers.threadPointer);
    std::optional<Answer> answer;
    try {
        answer = dispatch(number - XPC_SYS_BASE);
    } catch (const OutOfMemory &) {
        answer = XPC_ENOSPACE;
    }
    if (answer)
        thread.registers.gprs[kernel.convention.result] = *answer;
}

/** No answer means that the call has dealt with the registers itself. */
std::optional<Answer>
KernelCalls::dispatch(Word call)
{
    Entries &entries = kernel.entries;
    Segments &segments = kernel.segments;
    switch (call) {
    case XPC_SYS_SELF: return raw(self);
    case XPC_SYS_PROCESS: return memberIndex(PhysAddr{args[0]});
    case XPC_SYS_THREAD_OF:
        if (const Process *other = member(args[0]))
            return raw(kernel.threads[other->mainThread].identity);
        return XPC_ENOENT;
    case XPC_SYS_CREATE_THREAD:
        return raw(
            entries.createRuntime(process.id, thread.registers.threadPointer));
    case XPC_SYS_REGISTER: return registerEntry();
    case XPC_SYS_UNREGISTER:
        return entries.remove(process.id, EntryId{args[0]});
    case XPC_SYS_PUBLISH: return publish();
    case XPC_SYS_LOOKUP: return lookup();
    case XPC_SYS_GRANT:
        return entries.grant(self, PhysAddr{args[0]}, EntryId{args[1]},
                             args[2]);
    case XPC_SYS_REVOKE:
        return entries.revoke(self, PhysAddr{args[0]}, EntryId{args[1]},
                              args[2]);
    case XPC_SYS_RELAY_ALLOC:
        return segments.allocate(thread, args[0],
                                 static_cast<Answer>(args[1]));
    case XPC_SYS_RELAY_FREE:
        return segments.release(thread, VirtAddr{args[0]});
    case XPC_SYS_RELAY_PROTECT: return segments.protect(thread, args[0]);
    case XPC_SYS_RELAY_SLOT:
        return segments.slotOf(process.id, VirtAddr{args[0]});
    case XPC_SYS_SERVE:
        kernel.scheduler.stop(thread, Thread::State::Serving);
        return XPC_OK;
    case XPC_SYS_YIELD: kernel.scheduler.yield(thread.core); return XPC_OK;
    case XPC_SYS_KILL: return kill();
    case XPC_SYS_TIMEOUT:
        if (thread.callsUnlinked())
            return XPC_EINVAL;
        return kernel.chains.setDeadline(thread, expiry());
    case XPC_SYS_REFUSE:
        if (kernel.refuseCall(thread))
            return {};
        return XPC_EINVAL;
    case XPC_SYS_GRACE:
        if (args[0] > XPC_GRACE_MAX)
            return XPC_EINVAL;
        process.grace = args[0];
        return XPC_OK;
    case XPC_SYS_MISSED_SEGMENT:
        process.missedSegment = VirtAddr{args[0]};
        return XPC_OK;
    case XPC_SYS_TRY: return beginTry();
    case XPC_SYS_END_TRY: return endTry();
    case XPC_SYS_COLLECT_FAULT: return collectFault();
    case XPC_SYS_MARKS:
        kernel.recorder.declareMarks(process.id, VirtAddr{args[0]},
                                     VirtAddr{args[1]});
        return XPC_OK;
    case XPC_SYS_INSPECT:
        if (args[0] < XPC_ALL_REGS)
            return thread.registers.engine.values[args[0]];
        return XPC_EINVAL;
    case XPC_SYS_CORE: return thread.core;
    case XPC_SYS_REPLAY:
        if (args[0] >= kernel.replayer.image.traces.size())
            return XPC_ENOENT;
        thread.registers.gprs[kernel.convention.result] = XPC_OK;
        kernel.replayer.begin(thread, args[0], true);
        return {};
    case XPC_SYS_ENDPOINT:
        if (const auto text = name(args[0]))
            return kernel.endpoints.open(thread, *text, args[1]);
        return XPC_EINVAL;
    case XPC_SYS_SHARE:
        return kernel.endpoints.share(thread, args[0], args[1]);
    case XPC_SYS_CALL: return kernel.endpoints.call(thread, args);
    case XPC_SYS_REPLY_RECV:
        return kernel.endpoints.replyAndReceive(thread, args);
    default: return DomainCalls(kernel, thread, args).dispatch(call);
    }
}

std::optional<Cycle>
KernelCalls::expiry() const
{
    return args[0] ? std::optional(kernel.machine.now() +
                                   std::min(args[0], MaxTimeout))
                   : std::nullopt;
}

/** A live process of this job, by its place on the command line. */
Process *
KernelCalls::member(Word index)
{
    for (Process &candidate : kernel.processes) {
        if (candidate.spec.job == kernel.job && index-- == 0)
            return candidate.dead ? nullptr : &candidate;
    }
    return nullptr;
}

Answer
KernelCalls::memberIndex(PhysAddr runtime)
{
    const auto owner = kernel.entries.processOf(runtime);
    return owner ? static_cast<Answer>(kernel.indexInJob(*owner)) : XPC_ENOENT;
}

Answer
KernelCalls::registerEntry()
{
    const LockWords locks{VirtAddr{args[3]}, args[4]};
    if (locks.count > XPC_CONTEXTS_MAX)
        return XPC_EINVAL;
    if (thread.callsUnlinked())
        return XPC_EBUSY;
    process.servesXpc = true;
    const Answer id = kernel.entries.add(process, self, PhysAddr{args[0]},
                                         VirtAddr{args[1]}, args[2]);
    if (id >= 0 && locks.count)
        process.locks.push_back(locks);
    return id;
}

std::optional<std::string>
KernelCalls::name(Word address)
{
    return kernel.memory.readString(process.id, VirtAddr{address},
                                    XPC_NAME_MAX);
}

Answer
KernelCalls::publish()
{
    const auto text = name(args[0]);
    if (!text)
        return XPC_EINVAL;
    const Answer answer =
        kernel.entries.publish(self, EntryId{args[1]}, *text, args[2] != 0);
    announce(*text);
    return answer;
}

void
KernelCalls::announce(const std::string &name)
{
    for (Thread &other : kernel.threads) {
        if (other.state == Thread::State::AwaitingName &&
            other.awaitedName == name)
            kernel.scheduler.makeReady(other);
    }
}

std::optional<Answer>
KernelCalls::lookup()
{
    const auto text = name(args[0]);
    if (!text)
        return XPC_EINVAL;
    return awaiting(*text, kernel.entries.lookup(self, *text, args[1] != 0));
}

std::optional<Answer>
KernelCalls::awaiting(const std::string &name, Answer answer)
{
    if (answer != XPC_ENOENT)
        return answer;
    thread.awaitedName = name;
    thread.registers.pc -= kernel.convention.syscallBytes;
    kernel.scheduler.stop(thread, Thread::State::AwaitingName);
    return {};
}

std::optional<Answer>
KernelCalls::kill()
{
    Process *victim = member(args[0]);
    if (!victim)
        return XPC_ENOENT;
    if (victim->spec.client)
        return XPC_EPERM;
    // First, as this very thread may be unwound.
    thread.registers.gprs[kernel.convention.result] = XPC_OK;
    kernel.kill(*victim, 0);
    return {};
}

Answer
KernelCalls::beginTry()
{
    if (thread.catchers.size() == MaxCatchers)
        return XPC_ENOSPACE;
    thread.catchers.push_back(
        {thread.level(), VirtAddr{args[0]}, thread.registers});
    return XPC_OK;
}

Answer
KernelCalls::endTry()
{
    return thread.popCatcher() ? XPC_OK : XPC_EINVAL;
}

Answer
KernelCalls::collectFault()
{
    if (kernel.crashes.empty())
        return XPC_ENOENT;
    if (!kernel.memory.write(process.id, VirtAddr{args[0]},
                             kernel.crashes.front())) {
        return XPC_EINVAL;
    }
    kernel.crashes.pop_front();
    return XPC_OK;
}

} // namespace xpc
