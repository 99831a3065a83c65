#include "sim/xpc/units/codoms/dipc.hh"

#include <cerrno>

#include "sim/xpc/syscalls/linux_abi.hh"

namespace xpc::dipc
{

namespace
{

/** A callee that has timed out may never wait, so it alone is preempted. */
constexpr Cycle Slice = 4096;

const DeclaredKernelUnit<Dipc> codomsUnit("codoms");
const Reserved missHandler(MissHandlerPage, PageBytes, 0, Part::Kernel);
const Reserved proxies(MissHandlerPage + PageBytes,
                       XPC_BLOCK_BYTES - PageBytes, 0, Part::Trampoline);

} // anonymous namespace

Dipc::Dipc(Kernel &kernel)
    : kernel(kernel), domains(kernel), pages(kernel),
      objects(kernel, domains, pages), stacks(kernel, domains, objects)
{
    hardwareOf(kernel).wholeApl = &domains;
}

void
Dipc::startProcess(Process &process)
{
    if (!inGlobalWindow(process.entryPc))
        return;
    kernel.boot();
    if (!std::exchange(started, true)) {
        objects.reset();
        domains.start();
    }
    if (Block(process.entryPc).owner() != process.id) {
        throw std::runtime_error(
            process.spec.name + " is process " +
            std::to_string(indexOf(process.id)) +
            ", and was placed as process " +
            std::to_string(indexOf(Block(process.entryPc).owner())));
    }
    kernel.memory.joinGlobalSpace(process.id);
    pages.load(process, objects.addProcess(process.id));
}

bool
Dipc::adopt(Thread &thread, const Thread &parent)
{
    if (dipcOf(parent).manager)
        stacks.adopt(thread);
    return dipcOf(parent).manager;
}

void
Dipc::provision(Thread &thread)
{
    if (kernel.memory.isGlobal(thread.home))
        stacks.provision(thread);
}

void
Dipc::endThread(Thread &thread)
{
    if (dipcOf(thread).active())
        kernel.memory.releasePages(dipcOf(thread).dcs, DIPC_DCS_BYTES);
}

std::optional<Answer>
Dipc::beforeCall(const Thread &thread, Word number, const Arguments &args)
{
    if (!dipcOf(thread).active())
        return {};
    const ProcessId process = thread.registers.process();
    if (const Tag caller = callerOf(thread);
        caller != objects.defaultTag(process)) {
        if (codoms_is_for_default_domain(number))
            return XPC_EPERM;
        if (CloneCall.matches(kernel.isa, number) ||
            pages.changesOthers(caller, number, args))
            return -EPERM;
    }
    return pages.before(process, number, args);
}

void
Dipc::afterCall(const Thread &thread, Word number, const Arguments &args,
                Answer &result)
{
    if (!dipcOf(thread).active() || !thread.alive())
        return;
    const ProcessId process = thread.registers.process();
    const bool own = MmapCall.matches(kernel.isa, number) &&
                     Block::of(process).holds(thread.registers.pc, 1);
    result = pages.after(process,
                         own ? callerOf(thread) : objects.defaultTag(process),
                         number, args, result);
}

bool
Dipc::inSameDomain(const Thread &thread, Word address) const
{
    return attributesAt(kernel, address).tag() ==
               attributesAt(kernel, thread.registers.pc).tag() &&
           !thread.registers.engine[Reg::Arriving];
}

Word
Dipc::tidOf(const Thread &thread) const
{
    const auto &guests = dipcOf(thread).guests;
    const auto guest = guests.find(thread.registers.process());
    return guest == guests.end() ? thread.tid
                                 : kernel.threads[guest->second].tid;
}

// A fault may be only the end of a call: a dead process's, a timed-out one, or
// one with locks to give up.
bool
Dipc::absorb(Thread &thread, Exception &exception)
{
    if (!dipcOf(thread).active())
        return false;
    if (kernel.dead(thread.registers.process()) ||
        thread.depth < dipcOf(thread).floor) {
        stacks.unwind(thread, XPC_EDEAD);
        return true;
    }
    if (exception.cause != Cause::Illegal ||
        !inKernelBlock(thread.registers.pc))
        return false;
    exception.cause = Cause::Proxy;
    return stacks.endHeir(thread);
}

// A proxy that is cut short may hold the other side's capabilities.
bool
Dipc::mayCatch(const Thread &thread, CauseId cause) const
{
    const Word pc = thread.registers.pc;
    return !inKernelBlock(pc) || cause == Cause::Proxy ||
           thread.registers.engine[Reg::Arriving] == pc;
}

// A crash in a domain that its own process has called costs only that call.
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
Dipc::blamesCaller(Thread &thread, const Exception &exception)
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
    const CauseId cause = exception.cause;
    if (cause == Cause::Dcs)
        return !own_dcs;
    if (cause == Cause::Proxy)
        return !own_stack && stacks.outOfStack(thread);
    const std::array accesses{Cause::Load, Cause::Store, Cause::DomainLoad,
                              Cause::DomainStore, Cause::Capability};
    return std::count(accesses.begin(), accesses.end(), cause) &&
           ownerOf(exception.detail, callee) != callee;
}

// A thread in a proxy, or in a deeper callee, goes on. It faults once it
// reaches the dead process's code.
void
Dipc::endProcess(ProcessId dead)
{
    if (!kernel.memory.isGlobal(dead))
        return;
    pages.stopExecution(dead);
    objects.dropProcess(dead);
    for (Thread &thread : kernel.threads) {
        if (!thread.alive() || !dipcOf(thread).active())
            continue;
        stacks.locate(thread);
        Registers &registers = thread.registers;
        if (registers.process() == dead && stacks.settled(thread)) {
            stacks.unwind(thread, XPC_EDEAD);
        } else if (thread.isHeld(ForGuest)) {
            kernel.scheduler.makeReady(thread);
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
    if (expires && (!proxy || !dipc_can_time_out(proxy->target.policy)))
        return XPC_EINVAL;
    thread.limitCall(expires ? proxy->entry : 0, expires);
    return XPC_OK;
}

Thread &
Dipc::copyOf(Thread &thread)
{
    Thread &copy = kernel.lives.addThread(thread.registers.process(),
                                          kernel.scheduler.leastLoaded());
    copy.registers = thread.registers;
    copy.futex = thread.futex;
    copy.posix.wait = thread.posix.wait;
    copy.awaited = thread.awaited;
    if (thread.state == Thread::State::Ready)
        kernel.scheduler.makeReady(copy);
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
            return t.expires <= kernel.simulator.now();
        });
    if (due == timeouts.end())
        return;
    due->expires = kernel.soon();
    if (!stacks.settled(thread) ||
        thread.registers.pc - MissHandlerPage < PageBytes)
        return;

    const Timeout limit = *due;
    if (thread.depth < limit.depth ||
        (thread.depth > limit.depth &&
         stacks.proxyOf(thread, limit.depth + 1).entry != limit.through)) {
        timeouts.erase(due); // a callee has left it behind
    } else if (thread.depth == limit.depth) {
        if (thread.isHeld(ForGuest)) {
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
    for (ThreadId id = 0; id < kernel.threads.size(); ++id) {
        Thread &thread = kernel.threads[id];
        if (thread.alive() && dipcOf(thread).active() &&
            !thread.timeouts.empty())
            expire(thread);
    }
    for (CoreId core = 0; core < kernel.scheduler.cores(); ++core) {
        const Thread *thread = kernel.scheduler.current(core);
        if (thread && dipcOf(*thread).floor &&
            thread->registers.pc - MissHandlerPage >= PageBytes)
            kernel.scheduler.yield(core);
    }
}

std::optional<Cycle>
Dipc::nextAlarm()
{
    for (CoreId core = 0; core < kernel.scheduler.cores(); ++core) {
        const Thread *thread = kernel.scheduler.current(core);
        if (thread && dipcOf(*thread).floor &&
            kernel.scheduler.contended(core))
            return (kernel.simulator.now() / Slice + 1) * Slice;
    }
    return {};
}

// The paper makes its templates when the kernel is built, so their making
// takes none of Linux's time here either.
bool
Dipc::hear(Word tag, Word argument)
{
    if (tag != XPC_PROXIES_TAG)
        return false;
    const auto order = kernel.memory.read<dipc_order>(PhysAddr{argument});
    const auto place = [&](Word i) {
        return PhysAddr{order.proxies + i * sizeof(dipc_proxy)};
    };
    std::vector<Proxy> made;
    for (Word i = 0; i < std::min<Word>(order.count, DIPC_ENTRIES_MAX); ++i) {
        const auto asked = kernel.memory.read<dipc_proxy>(place(i));
        made.push_back({asked.target, static_cast<Tag>(asked.domain),
                        ProcessId{asked.process},
                        asked.crosses_processes != 0});
    }
    const auto code = generateProxies(kernel.isa, made, order.first,
                                      kernel.settings.flag("dipc.emulated"));
    kernel.simulator.writePhysical(PhysAddr{order.code}, code.data(),
                                   code.size());
    for (Word i = 0; i < made.size(); ++i) {
        const Proxy &p = made[i];
        kernel.memory.write(
            place(i), dipc_proxy{p.target, raw(p.domain), raw(p.process),
                                 p.crossesProcesses, p.entry, p.back, p.end,
                                 p.retry, p.fail, p.unwind, p.callerTag});
    }
    return true;
}

void
Dipc::transfer(Archive &archive)
{
    archive(domains, objects);
    for (const Thread &thread : kernel.threads)
        archive(dipcOf(thread));
    for (const Process &process : kernel.processes)
        archive(holderOffsetOf(process));
}

} // namespace xpc::dipc
