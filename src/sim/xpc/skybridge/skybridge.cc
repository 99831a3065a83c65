#include "sim/xpc/skybridge/skybridge.hh"

namespace xpc::skybridge
{

namespace
{

constexpr unsigned Rax = 0, Rdx = 2, Rbx = 3;

} // anonymous namespace

void
SkyBridge::provision(Thread &thread)
{
    if (lists.has(thread.home)) {
        lists.enter(thread.registers.engine, thread.home, thread.home);
        thread.registers.engine[Reg::EntryTableSize] = 0;
    }
}

void
SkyBridge::locate(Thread &thread) const
{
    thread.registers.engine[Reg::Root] =
        raw(lists.identify(thread.registers.engine));
    thread.depth = connections.chainOf(thread).size();
}

void
SkyBridge::unwind(Thread &thread, const Chain &chain, Word calls,
                  Answer status)
{
    while (calls > 0 && services.dead(chain[calls - 1]->client))
        --calls;
    Registers &registers = thread.registers;
    Word stack = registers.gprs[services.convention.stackPointer];
    for (Word depth = chain.size(); depth > 0 && depth >= calls; --depth) {
        // A lock is this thread's only if it has run on that stack.
        const Connection &c = *chain[depth - 1];
        if (c.hasStack(stack))
            services.memory.write(c.host, VirtAddr{c.frame()}, Word{0});
        stack = connections.field(c, SKY_OUT_STACK);
        if (const Word saved = connections.field(c, SKY_OUT_THREAD_POINTER))
            registers.threadPointer = saved;
        if (depth > calls)
            services.memory.write(c.client, c.out + SKY_OUT_STACK, Word{0});
    }
    if (calls == 0)
        return services.chains.endThread(thread);

    const Connection &failed = *chain[calls - 1];
    lists.enter(registers.engine, thread.home, failed.client);
    registers.gprs = {};
    registers.gprs[Rbx] = raw(failed.out);
    registers.gprs[Rdx] = status;
    registers.pc = SKY_TRAMPOLINE + SKY_RETURN;
    thread.depth = calls - 1;
    services.scheduler.makeReady(thread);
}

bool
SkyBridge::switchTo(Thread &thread, Word process)
{
    const ProcessId target{process & 0xffffffff};
    const Chain chain = connections.chainOf(thread);
    const auto call =
        std::find_if(chain.rbegin(), chain.rend(),
                     [&](const Connection *c) { return c->host == target; });
    if (chain.empty() || (call == chain.rend() && target != thread.home))
        return false;
    if (services.dead(target)) {
        unwind(thread, chain, chain.size(), XPC_EDEAD);
    } else {
        thread.registers.gprs[Rax] =
            target == thread.home ? 0 : connections.load(thread, **call);
        lists.enter(thread.registers.engine, thread.home, target);
    }
    return true;
}

bool
SkyBridge::refuse(Thread &thread)
{
    const Chain chain = connections.chainOf(thread);
    if (!chain.empty())
        unwind(thread, chain, chain.size(), XPC_EPERM);
    return !chain.empty();
}

void
SkyBridge::fail(Thread &thread, Answer status)
{
    const Chain chain = connections.chainOf(thread);
    unwind(thread, chain, chain.size(), status);
}

void
SkyBridge::cutOut(ProcessId dead)
{
    lists.drop(dead);
    connections.drop(dead);
    for (Thread &thread : services.threads) {
        if (!thread.alive() || !takesPart(thread) ||
            thread.registers.process() != dead)
            continue;
        const Chain chain = connections.chainOf(thread);
        const bool passing = inTrampoline(thread) && !chain.empty() &&
                             chain.back()->host != dead &&
                             chain.back()->client != dead;
        if (!passing)
            unwind(thread, chain, chain.size(), XPC_EDEAD);
    }
}

Cycle
SkyBridge::graceFrom(const Chain &chain, Word call) const
{
    Cycle most = 0;
    for (; call < chain.size(); ++call)
        most = std::max(most,
                        services.processes[indexOf(chain[call]->host)].grace);
    return most;
}

void
SkyBridge::alarm()
{
    for (Thread &thread : services.threads) {
        auto &timeouts = thread.timeouts;
        const auto due = std::find_if(
            timeouts.begin(), timeouts.end(), [&](const Timeout &t) {
                return t.expires <= services.machine.now();
            });
        if (due == timeouts.end() || !takesPart(thread))
            continue;
        const Chain chain = connections.chainOf(thread);
        const Timeout limit = *due;
        const bool open = chain.size() > limit.depth &&
                          raw(chain[limit.depth]->out) == limit.through;
        if (inTrampoline(thread) || (chain.size() == limit.depth &&
                                     thread.state == Thread::State::Ready)) {
            due->expires = services.soon();
        } else if (!open) {
            timeouts.erase(due);
        } else if (const Cycle grace = graceFrom(chain, limit.depth);
                   grace != 0 && !std::exchange(due->overdue, true)) {
            due->expires = services.machine.now() + grace;
        } else {
            timeouts.erase(due, timeouts.end());
            unwind(thread, chain, limit.depth + 1, XPC_ETIMEOUT);
        }
    }
}

} // namespace xpc::skybridge
