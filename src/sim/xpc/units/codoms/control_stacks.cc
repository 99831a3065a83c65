#include "sim/xpc/units/codoms/control_stacks.hh"

#include "mem/xpc_engine/units/codoms/capability.hh"
#include "sim/xpc/kernel/holders.hh"

namespace xpc::dipc
{

VirtAddr
ControlStacks::newVisit(Tag tag, Word thread_pointer, Word stack_low,
                        Word stack_top)
{
    const Tag pages = attributesAt(kernel, stack_top - 1).tag();
    const Word control =
        Capability::controlOf(CODOMS_RIGHT(CODOMS_WRITE), pages, Domains::Own);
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
    dipcOf(thread).block = domains.allocatePages(block::Bytes, Domains::Own);
    dipcOf(thread).dcs =
        kernel.memory.allocatePages(DIPC_DCS_BYTES, KernelBlockZone);
    domains.write(dipcOf(thread).block + block::KcsLimit,
                  frameAt(thread, DIPC_CALL_DEPTH));
    thread.registers.engine[Reg::ThreadBlock] = raw(dipcOf(thread).block);
    thread.registers.engine[Reg::MissStack] =
        raw(dipcOf(thread).block) + block::MissStackTop;
}

void
ControlStacks::provision(Thread &thread)
{
    allocate(thread);
    const Block own = Block::of(thread.home);
    const Word pointer = thread.registers.gprs[kernel.convention.stackPointer];
    const bool first = own.holds(pointer, 1) && pointer > own.mapEnd();
    const Word top = first ? own.stackTop() : pointer;
    const Word mapped =
        hardwareOf(kernel).pages.at(GlobalSpace, pointer - 1).start;
    // A new thread's stack is the caller's to name, so it must not reach
    // beyond its process.
    const Word low = own.holds(pointer, 1)
                         ? std::max(mapped, top - Block::StackBytes)
                         : top;
    const VirtAddr home = dipcOf(thread).visits[Tag{}] =
        newVisit({}, 0, low, top);
    index(thread);

    const VirtAddr base = dipcOf(thread).block;
    const Word dcs = raw(dipcOf(thread).dcs);
    domains.write(base + block::KcsTop, frameAt(thread, 0));
    domains.write(base + block::Process, thread.home);
    domains.write(base + block::Owner, home);
    domains.write(base + block::DcsNext, dcs + DIPC_HOME_DCS_BYTES);

    EngineRegisters &engine = thread.registers.engine;
    engine[Reg::Space] = GlobalSpace;
    engine[Reg::MissHandler] = MissHandlerPage;
    engine[Reg::DcsBase] = engine[Reg::DcsTop] = dcs;
    engine[Reg::DcsLimit] = dcs + DIPC_HOME_DCS_BYTES;
    Capability stack = *kernel.memory.read<Capability>(
        KernelProcess, home + visit::StackCapability);
    if (stack.tag() != objects.defaultTag(thread.home))
        domains.write(home + visit::StackCapability, stack = {});
    stack.install(engine, DIPC_CAP_STACK);
}

void
ControlStacks::index(const Thread &thread)
{
    std::array<VirtAddr, DIPC_CHAINS> chains{};
    for (const auto &[tag, record] : dipcOf(thread).visits)
        domains.write(record + visit::Next,
                      std::exchange(chains[raw(tag) % chains.size()], record));
    domains.write(dipcOf(thread).block + block::Chains, chains);
    // The visit at home has no tag, so it matches no proxy's.
    std::array<VirtAddr, DIPC_CACHE_ENTRIES> cache{};
    cache.fill(dipcOf(thread).visits.at(Tag{}));
    domains.write(dipcOf(thread).block + block::Cache, cache);
}

void
ControlStacks::locate(Thread &thread) const
{
    thread.registers.engine[Reg::Root] =
        raw(currentProcess(thread.registers.engine));
    thread.depth = (domains.read(dipcOf(thread).block + block::KcsTop) -
                    raw(frameAt(thread, 0))) /
                   frame::Bytes;
}

bool
ControlStacks::settled(const Thread &thread) const
{
    const Word pc = thread.registers.pc;
    const bool refilling = pc - MissHandlerPage < PageBytes;
    return thread.isHeld(ForGuest) ||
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
    const VirtAddr owner{domains.read(dipcOf(thread).block + block::Owner)};
    return thread.registers.gprs[kernel.convention.stackPointer] <=
           domains.read(owner + visit::StackLow);
}

std::optional<Word>
ControlStacks::threadPointerIn(const Thread &thread, const Proxy &proxy) const
{
    if (const auto guest = dipcOf(thread).guests.find(proxy.process);
        guest != dipcOf(thread).guests.end())
        return kernel.threads[guest->second].registers.threadPointer;
    if (proxy.process != thread.home || dipcOf(thread).floor)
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
    if (kernel.dead(proxy.process))
        return fail(thread, XPC_EDEAD);
    if (thread.depth == DIPC_CALL_DEPTH ||
        dipcOf(thread).visits.count(proxy.domain))
        return fail(thread, XPC_ENOSPACE);
    const auto thread_pointer = threadPointerIn(thread, proxy);
    if (!thread_pointer) {
        thread.registers.pc -= kernel.convention.syscallBytes;
        for (Thread &manager : kernel.threads) {
            if (manager.isHeld(Managing) && manager.home == proxy.process)
                return kernel.scheduler.handOver(thread, ForGuest, manager);
        }
        return kernel.scheduler.stop(thread, ForGuest);
    }
    try {
        const Word low = raw(
            domains.allocatePages(DIPC_SPLIT_STACK_BYTES, Domains::Stacks));
        dipcOf(thread).visits[proxy.domain] = newVisit(
            proxy.domain, *thread_pointer, low, low + DIPC_SPLIT_STACK_BYTES);
    } catch (const OutOfMemory &) {
        return fail(thread, XPC_ENOSPACE);
    }
    index(thread);
    thread.registers.pc = proxy.retry;
}

Thread *
ControlStacks::waiterFor(ProcessId process) const
{
    for (Thread &thread : kernel.threads) {
        if (thread.isHeld(ForGuest) &&
            objects.proxyAt(thread.registers.pc)->process == process)
            return &thread;
    }
    return nullptr;
}

void
ControlStacks::manage(Thread &manager, bool failed)
{
    dipcOf(manager).manager = true;
    if (Thread *waiter = failed ? waiterFor(manager.home) : nullptr)
        fail(*waiter, XPC_ENOSPACE);
    if (!waiterFor(manager.home))
        kernel.scheduler.stop(manager, Managing);
}

std::optional<VirtAddr>
ControlStacks::holderIn(const Thread &thread, const Proxy &proxy) const
{
    const Word offset = holderOffsetOf(kernel.process(proxy.process));
    const auto pointer = threadPointerIn(thread, proxy);
    if (!offset || !pointer || kernel.dead(proxy.process) ||
        !Block::of(proxy.process)
             .holds(*pointer + offset, XPC_HOLDER_HEIR + sizeof(int)))
        return {};
    return VirtAddr{*pointer + offset};
}

// Nothing records when a lock was taken, as that would cost every call. So
// those of an inner call cannot be told from an outer one's.
void
ControlStacks::releaseLocks(const Thread &thread)
{
    const Proxy &proxy = proxyOf(thread, thread.depth);
    const auto holder = holderIn(thread, proxy);
    if (!holder)
        return;
    if (dipcOf(thread).guests.count(proxy.process)) {
        Word first = 1;
        while (proxyOf(thread, first).process != proxy.process)
            ++first;
        if (first == thread.depth)
            return voidHolder(kernel.memory, proxy.process, *holder);
        domains.write(frameAt(thread, first) + frame::Proxy,
                      proxyOf(thread, first).back + DIPC_HEIR_MARK);
    }
    kernel.memory.write(proxy.process, *holder + XPC_HOLDER_HEIR, 1);
}

bool
ControlStacks::endHeir(Thread &thread)
{
    // A false entry and a single step trap too, with any registers at all.
    Registers &registers = thread.registers;
    const Proxy *trapped = objects.proxyAt(registers.pc);
    if (!trapped || thread.depth == 0 ||
        registers.pc % CODOMS_ENTRY_ALIGNMENT < 4 ||
        kernel.simulator.userState(registers).flags &
            kernel.convention.trapFlag)
        return false;
    const Proxy &proxy = proxyOf(thread, thread.depth);
    const auto names = [&](Gpr role) {
        return registers.gprs[kernel.convention.roles[raw(role)]] ==
               proxy.back;
    };
    // The proxy has compared the mark with its own name, or in a tail call
    // with the return address.
    const bool returning = names(Gpr::Aux);
    const VirtAddr name = frameAt(thread, thread.depth) + frame::Proxy;
    if (domains.read(name) == proxy.back || !(returning || names(Gpr::Caller)))
        return false;
    domains.write(name, proxy.back);
    releaseLocks(thread);
    registers.pc = returning ? proxy.back : trapped->retry;
    kernel.scheduler.makeReady(thread);
    return true;
}

void
ControlStacks::adopt(Thread &guest)
{
    // By this the C library knows a visitor.
    if (const Word offset = holderOffsetOf(kernel.process(guest.home)))
        voidHolder(kernel.memory, guest.home,
                   VirtAddr{guest.registers.threadPointer + offset});
    guest.state = Thread::State::Serving;
    if (Thread *waiter = waiterFor(guest.home)) {
        dipcOf(*waiter).guests[guest.home] = guest.id;
        kernel.scheduler.makeReady(*waiter);
    }
}

void
ControlStacks::fail(Thread &thread, Answer status)
{
    dipcOf(thread).error = status;
    thread.registers.pc = objects.proxyAt(thread.registers.pc)->fail;
    kernel.scheduler.makeReady(thread);
}

void
ControlStacks::unwind(Thread &thread, Answer status)
{
    if (thread.depth > 0 && thread.depth >= dipcOf(thread).floor)
        releaseLocks(thread);
    leave(thread, status);
}

void
ControlStacks::leave(Thread &thread, Answer status)
{
    // A refill that is cut short leaves a domain with only some of its rights.
    if (thread.registers.pc - MissHandlerPage < PageBytes)
        hardwareOf(kernel).caches[thread.core].clear();
    if (thread.depth == 0 || thread.depth < dipcOf(thread).floor)
        return kernel.lives.stopThread(thread);
    dipcOf(thread).error = status;
    thread.registers.gprs = {};
    thread.registers.pc = proxyOf(thread, thread.depth).unwind;
    thread.registers.engine[Reg::Arriving] = 0;
    thread.registers.engine[Reg::MissStack] =
        raw(dipcOf(thread).block) + block::MissStackTop;
    kernel.scheduler.makeReady(thread);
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
    dipcOf(callee) = dipcOf(thread);
    dipcOf(callee).floor = depth;
    dipcOf(callee).visits = {{Tag{}, newVisit({}, 0, 0, 0)}};
    dipcOf(callee).guests.clear();
    for (const auto &[tag, proxy] : lent) {
        dipcOf(callee).visits.insert(dipcOf(thread).visits.extract(tag));
        if (proxy->crossesProcesses)
            dipcOf(callee).guests.insert(
                dipcOf(thread).guests.extract(proxy->process));
    }
    // Its other visits in those processes have the thread pointers that the
    // callee now owns.
    for (const auto &[process, guest] : dipcOf(callee).guests) {
        const Word taken = kernel.threads[guest].registers.threadPointer;
        for (auto other = dipcOf(thread).visits.begin();
             other != dipcOf(thread).visits.end();)
            other = domains.read(other->second + visit::ThreadPointer) == taken
                        ? dipcOf(thread).visits.erase(other)
                        : std::next(other);
    }

    allocate(thread);
    std::vector<std::uint8_t> bytes((depth + 1) * frame::Bytes);
    kernel.memory.copy(KernelProcess, frameAt(callee, 0), bytes.data(),
                       bytes.size(), Access::Load);
    kernel.memory.copy(KernelProcess, frameAt(thread, 0), bytes.data(),
                       bytes.size(), Access::Store);
    kernel.memory.write(
        dipcOf(thread).dcs,
        kernel.memory.read<std::array<std::uint8_t, DIPC_DCS_BYTES>>(
            dipcOf(callee).dcs));
    for (Word at = 1; at <= depth; ++at) {
        for (const int field : {frame::DcsTop, frame::DcsBase, frame::DcsLimit,
                                frame::DcsNext}) {
            const VirtAddr pointer = frameAt(thread, at) + field;
            domains.write(pointer, domains.read(pointer) -
                                       raw(dipcOf(callee).dcs) +
                                       raw(dipcOf(thread).dcs));
        }
    }
    domains.write(dipcOf(thread).block + block::KcsTop,
                  frameAt(thread, depth));
    domains.write(dipcOf(thread).block + block::Process,
                  thread.registers.process());
    index(thread);
    index(callee);

    // When the callee returns, the proxy finds no stack and no caller, and its
    // fault ends the thread.
    domains.write(frameAt(callee, depth) + frame::Owner,
                  dipcOf(callee).visits.at(Tag{}));
    domains.write(frameAt(callee, depth) + frame::Return, Word{0});
    domains.write(frameAt(callee, depth) + frame::StackPointer, Word{0});

    // A time-out's proxy hides the callee's registers only if its policy says
    // so. These were never the caller's.
    for (unsigned number = 0; number < DIPC_CAP_STACK; ++number)
        Capability{}.install(thread.registers.engine, number);
    thread.depth = depth;
    leave(thread, XPC_ETIMEOUT);
    return true;
}

} // namespace xpc::dipc
