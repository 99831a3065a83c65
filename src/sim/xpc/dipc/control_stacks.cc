#include "sim/xpc/dipc/control_stacks.hh"

#include "mem/xpc_engine/codoms/capability.hh"

namespace xpc::dipc
{

VirtAddr
ControlStacks::newVisit(Tag tag, Word thread_pointer, Word stack_low,
                        Word stack_top)
{
    const Tag pages =
        services.pages().at(GlobalSpace, stack_top - 1).attributes.tag();
    const Word control = Capability::controlOf(CODOMS_RIGHT(CODOMS_WRITE),
                                               pages, Domains::Kernel);
    const VirtAddr record = domains.allocate(visit::Bytes);
    domains.write(record, std::array<Word, 4>{raw(tag), thread_pointer,
                                              stack_low, stack_top});
    domains.write(record + visit::StackCapability,
                  Capability{stack_low, stack_top - stack_low, control});
    return record;
}

void
ControlStacks::allocate(Thread &thread)
{
    thread.dipc.block = domains.allocatePages(block::Bytes, Domains::Kernel);
    thread.dipc.dcs = services.memory.allocatePages(DcsBytes, Zone::Dipc);
    domains.write(thread.dipc.block + block::KcsLimit,
                  frameAt(thread, DIPC_CALL_DEPTH));
    thread.registers.engine[Reg::ThreadBlock] = raw(thread.dipc.block);
    thread.registers.engine[Reg::MissStack] =
        raw(thread.dipc.block) + block::MissStackTop;
}

void
ControlStacks::provision(Thread &thread)
{
    allocate(thread);
    const Block own = Block::of(thread.home);
    const Word pointer =
        thread.registers.gprs[services.convention.stackPointer];
    const bool first = own.holds(pointer, 1) && pointer > own.mapEnd();
    const Word top = first ? own.stackTop() : pointer;
    const Word mapped = services.pages().at(GlobalSpace, pointer - 1).start;
    // A new thread's stack is the caller's to name, so it must not reach
    // beyond its process.
    const Word low = own.holds(pointer, 1)
                         ? std::max(mapped, top - Block::StackBytes)
                         : top;
    const VirtAddr home = thread.dipc.visits[Tag{}] =
        newVisit({}, 0, low, top);
    index(thread);

    const VirtAddr base = thread.dipc.block;
    const Word dcs = raw(thread.dipc.dcs);
    domains.write(base + block::KcsTop, frameAt(thread, 0));
    domains.write(base + block::Process, thread.home);
    domains.write(base + block::Owner, home);
    domains.write(base + block::DcsNext, dcs + HomeDcsBytes);

    EngineRegisters &engine = thread.registers.engine;
    engine[Reg::EntryTableSize] = 0;
    engine[Reg::Space] = GlobalSpace;
    engine[Reg::MissHandler] = MissHandlerPage;
    engine[Reg::DcsBase] = engine[Reg::DcsTop] = dcs;
    engine[Reg::DcsLimit] = dcs + HomeDcsBytes;
    Capability stack = *services.memory.read<Capability>(
        KernelProcess, home + visit::StackCapability);
    if (stack.tag() != objects.defaultTag(thread.home))
        domains.write(home + visit::StackCapability, stack = {});
    stack.install(engine, DIPC_CAP_STACK);
}

void
ControlStacks::index(const Thread &thread)
{
    std::array<VirtAddr, block::NumChains> chains{};
    for (const auto &[tag, record] : thread.dipc.visits)
        domains.write(record + visit::Next,
                      std::exchange(chains[raw(tag) % chains.size()], record));
    domains.write(thread.dipc.block + block::Chains, chains);
    // The visit at home has no tag, so it matches no proxy's.
    std::array<VirtAddr, block::CacheEntries> cache{};
    cache.fill(thread.dipc.visits.at(Tag{}));
    domains.write(thread.dipc.block + block::Cache, cache);
}

void
ControlStacks::locate(Thread &thread) const
{
    thread.registers.engine[Reg::Root] =
        raw(currentProcess(thread.registers.engine));
    thread.depth = (domains.read(thread.dipc.block + block::KcsTop) -
                    raw(frameAt(thread, 0))) /
                   frame::Bytes;
}

bool
ControlStacks::settled(const Thread &thread) const
{
    const Word pc = thread.registers.pc;
    const bool refilling = pc - MissHandlerPage < PageBytes;
    return thread.state == Thread::State::AwaitingGuest ||
           !inKernelBlock(refilling ? thread.registers.engine[Reg::MissPc]
                                    : pc);
}

const Proxy &
ControlStacks::proxyOf(const Thread &thread, Word depth) const
{
    return *objects.proxyAt(
        domains.read(frameAt(thread, depth) + frame::Proxy));
}

bool
ControlStacks::outOfStack(const Thread &thread) const
{
    const VirtAddr owner{domains.read(thread.dipc.block + block::Owner)};
    return thread.registers.gprs[services.convention.stackPointer] <=
           domains.read(owner + visit::StackLow);
}

std::optional<Word>
ControlStacks::threadPointerIn(const Thread &thread, const Proxy &proxy) const
{
    if (const auto guest = thread.dipc.guests.find(proxy.process);
        guest != thread.dipc.guests.end())
        return services.threads[guest->second].registers.threadPointer;
    if (proxy.process != thread.home || thread.dipc.floor)
        return {};
    // It is the one that the thread had when it first left home.
    for (Word depth = 1; depth <= thread.depth; ++depth) {
        if (proxyOf(thread, depth).crossesProcesses)
            return domains.read(frameAt(thread, depth) + frame::ThreadPointer);
    }
    return thread.registers.threadPointer;
}

void
ControlStacks::visit(Thread &thread)
{
    const Proxy &proxy = *objects.proxyAt(thread.registers.pc);
    if (services.dead(proxy.process))
        return fail(thread, XPC_EDEAD);
    if (thread.depth == DIPC_CALL_DEPTH ||
        thread.dipc.visits.count(proxy.domain))
        return fail(thread, XPC_ENOSPACE);
    const auto thread_pointer = threadPointerIn(thread, proxy);
    if (!thread_pointer) {
        thread.registers.pc -= services.convention.syscallBytes;
        for (Thread &manager : services.threads) {
            if (manager.state == Thread::State::Managing &&
                manager.home == proxy.process)
                return services.scheduler.handOver(
                    thread, Thread::State::AwaitingGuest, manager);
        }
        return services.scheduler.stop(thread, Thread::State::AwaitingGuest);
    }
    try {
        const Word low =
            raw(domains.allocatePages(SplitStackBytes, Domains::Stacks));
        thread.dipc.visits[proxy.domain] = newVisit(
            proxy.domain, *thread_pointer, low, low + SplitStackBytes);
    } catch (const OutOfMemory &) {
        return fail(thread, XPC_ENOSPACE);
    }
    index(thread);
    thread.registers.pc = proxy.retry;
}

Thread *
ControlStacks::waiterFor(ProcessId process) const
{
    for (Thread &thread : services.threads) {
        if (thread.state == Thread::State::AwaitingGuest &&
            objects.proxyAt(thread.registers.pc)->process == process)
            return &thread;
    }
    return nullptr;
}

void
ControlStacks::manage(Thread &manager, bool failed)
{
    manager.dipc.manager = true;
    if (Thread *waiter = failed ? waiterFor(manager.home) : nullptr)
        fail(*waiter, XPC_ENOSPACE);
    if (!waiterFor(manager.home))
        services.scheduler.stop(manager, Thread::State::Managing);
}

void
ControlStacks::adopt(Thread &guest)
{
    guest.state = Thread::State::Serving;
    if (Thread *waiter = waiterFor(guest.home)) {
        waiter->dipc.guests[guest.home] = guest.id;
        services.scheduler.makeReady(*waiter);
    }
}

void
ControlStacks::fail(Thread &thread, Answer status)
{
    thread.dipc.error = status;
    thread.registers.pc = objects.proxyAt(thread.registers.pc)->fail;
    services.scheduler.makeReady(thread);
}

void
ControlStacks::unwind(Thread &thread, Answer status)
{
    // A refill that is cut short leaves a domain with only some of its rights.
    if (thread.registers.pc - MissHandlerPage < PageBytes)
        services.harts[thread.core].apl.clear();
    if (thread.depth == 0 || thread.depth < thread.dipc.floor)
        return services.chains.endThread(thread);
    thread.dipc.error = status;
    thread.registers.gprs = {};
    thread.registers.pc = proxyOf(thread, thread.depth).unwind;
    thread.registers.engine[Reg::Arriving] = 0;
    thread.registers.engine[Reg::MissStack] =
        raw(thread.dipc.block) + block::MissStackTop;
    services.scheduler.makeReady(thread);
}

bool
ControlStacks::split(Thread &thread, Word depth,
                     const std::function<Thread &()> &make)
{
    std::map<Tag, const Proxy *> kept, lent;
    std::map<ProcessId, bool> occupied{{thread.home, true}};
    for (Word at = 1; at <= thread.depth; ++at) {
        const Proxy &proxy = proxyOf(thread, at);
        if (!proxy.visits())
            continue;
        if (at >= depth &&
            (kept.count(proxy.domain) ||
             (proxy.crossesProcesses && occupied.count(proxy.process))))
            return false;
        (at < depth ? kept : lent)[proxy.domain] = &proxy;
        if (at < depth)
            occupied[proxy.process] = true;
    }

    // The callee keeps the block, which is in use. The caller gets a copy of
    // its own frames.
    Thread &callee = make();
    callee.dipc = thread.dipc;
    callee.dipc.floor = depth;
    callee.dipc.visits = {{Tag{}, newVisit({}, 0, 0, 0)}};
    callee.dipc.guests.clear();
    for (const auto &[tag, proxy] : lent) {
        callee.dipc.visits.insert(thread.dipc.visits.extract(tag));
        if (proxy->crossesProcesses)
            callee.dipc.guests.insert(
                thread.dipc.guests.extract(proxy->process));
    }
    // Its other visits in those processes have the thread pointers that the
    // callee now owns.
    for (const auto &[process, guest] : callee.dipc.guests) {
        const Word taken = services.threads[guest].registers.threadPointer;
        for (auto other = thread.dipc.visits.begin();
             other != thread.dipc.visits.end();)
            other = domains.read(other->second + visit::ThreadPointer) == taken
                        ? thread.dipc.visits.erase(other)
                        : std::next(other);
    }

    allocate(thread);
    std::vector<std::uint8_t> bytes((depth + 1) * frame::Bytes);
    services.memory.copy(KernelProcess, frameAt(callee, 0), bytes.data(),
                         bytes.size(), Access::Load);
    services.memory.copy(KernelProcess, frameAt(thread, 0), bytes.data(),
                         bytes.size(), Access::Store);
    services.memory.write(
        thread.dipc.dcs,
        services.memory.read<std::array<std::uint8_t, DcsBytes>>(
            callee.dipc.dcs));
    for (Word at = 1; at <= depth; ++at) {
        for (const int field : {frame::DcsTop, frame::DcsBase, frame::DcsLimit,
                                frame::DcsNext}) {
            const VirtAddr pointer = frameAt(thread, at) + field;
            domains.write(pointer, domains.read(pointer) -
                                       raw(callee.dipc.dcs) +
                                       raw(thread.dipc.dcs));
        }
    }
    domains.write(thread.dipc.block + block::KcsTop, frameAt(thread, depth));
    domains.write(thread.dipc.block + block::Process,
                  thread.registers.process());
    index(thread);
    index(callee);

    // When the callee returns, the proxy finds no stack and no caller, and its
    // fault ends the thread.
    domains.write(frameAt(callee, depth) + frame::Owner,
                  callee.dipc.visits.at(Tag{}));
    domains.write(frameAt(callee, depth) + frame::Return, Word{0});
    domains.write(frameAt(callee, depth) + frame::StackPointer, Word{0});

    // A time-out's proxy hides the callee's registers only if its policy says
    // so. These were never the caller's.
    for (unsigned number = 0; number < DIPC_CAP_STACK; ++number)
        Capability{}.install(thread.registers.engine, number);
    thread.depth = depth;
    unwind(thread, XPC_ETIMEOUT);
    return true;
}

} // namespace xpc::dipc
