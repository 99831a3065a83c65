#include "sim/xpc/units/skybridge/skybridge.hh"

#include "mem/xpc_engine/isa/x86.hh"
#include "mem/xpc_engine/units/skybridge/patch.h"
#include "sim/xpc/kernel/holders.hh"
#include "sim/xpc/units/skybridge/rewriter.hh"

namespace xpc::skybridge
{

namespace
{

using namespace x86::gpr;

const DeclaredKernelUnit<SkyBridge> skyBridgeUnit("skybridge");
/** A process may write none of the window that others rely on. */
const Reserved trampolinePage(SKY_TRAMPOLINE, PageBytes, Readable | Executable,
                              Part::Trampoline);
const Reserved tables(SKY_TRAMPOLINE + PageBytes, SKY_OUT - PageBytes,
                      Readable);

} // anonymous namespace

void
SkyBridge::provision(Thread &thread)
{
    if (lists.has(thread.home))
        lists.enter(thread.registers.engine, thread.home, thread.home);
}

void
SkyBridge::endJob()
{
    connections.reset();
    lists.reset();
}

std::optional<Answer>
SkyBridge::beforeCall(const Thread &thread, Word number, const Arguments &args)
{
    return takesPart(thread)
               ? scanner.before(thread.registers.process(), number, args)
               : std::nullopt;
}

bool
SkyBridge::hear(Word tag, Word argument)
{
    if (tag == XPC_PATCH_TAG)
        fillOrder(kernel, PhysAddr{argument});
    return tag == XPC_PATCH_TAG;
}

// The trampoline will see that it has not moved, and ask for the switch.
bool
SkyBridge::absorb(Thread &thread, Exception &exception)
{
    const bool expected =
        exception.cause == Cause::Vmfunc && inTrampoline(thread);
    thread.registers.pc += expected ? XPC_VMFUNC_BYTES : 0;
    return expected;
}

// The client chose the buffer's size.
bool
SkyBridge::blamesCaller(Thread &, const Exception &exception)
{
    const auto [cause, address] = exception;
    return (cause == Cause::Load || cause == Cause::Store) &&
           sky_past_buffer(address);
}

void
SkyBridge::locate(Thread &thread)
{
    thread.registers.engine[Reg::Root] =
        raw(lists.identify(thread.registers.engine));
    thread.depth = connections.chainOf(thread).size();
}

// Anywhere else, a client can choose the stack pointer.
bool
SkyBridge::serves(const Thread &thread, const Chain &chain)
{
    return !chain.empty() && !inTrampoline(thread) &&
           chain.back()->host == thread.registers.process();
}

bool
SkyBridge::contested(const Thread &thread, const Chain &chain) const
{
    sky_claim strongest = SKY_CLAIM_NONE;
    for (const Thread &rival : kernel.threads) {
        if (&rival == &thread || !rival.alive() || !takesPart(rival))
            continue;
        const Chain theirs = connections.chainOf(rival);
        if (std::find_first_of(chain.begin(), chain.end(), theirs.begin(),
                               theirs.end()) == chain.end())
            continue;
        const Word stack =
            rival.registers.gprs[kernel.convention.stackPointer];
        strongest = std::max(
            strongest, sky_claim_of(serves(rival, theirs),
                                    inTrampoline(rival) && sky_in_spans(stack),
                                    rival.home == thread.home));
    }
    const auto broken = [&](const Connection *outer, const Connection *inner) {
        return !outer->hasStack(connections.field(*inner, SKY_OUT_STACK));
    };
    return sky_yields_to(
        strongest,
        std::adjacent_find(chain.begin(), chain.end(), broken) == chain.end());
}

void
SkyBridge::crash(Thread &thread)
{
    lists.enter(thread.registers.engine, thread.home, thread.home);
    if (kernel.dead(thread.home))
        kernel.lives.stopThread(thread);
    else
        kernel.faults.crash(thread, {Cause::Vmfunc, 0});
}

void
SkyBridge::unwind(Thread &thread, const Chain &chain, Word calls,
                  Answer status)
{
    if (chain.size() > 1 && !serves(thread, chain) && contested(thread, chain))
        return crash(thread);
    while (calls > 0 && kernel.dead(chain[calls - 1]->client))
        --calls;
    Registers &registers = thread.registers;
    Word stack = serves(thread, chain)
                     ? registers.gprs[kernel.convention.stackPointer]
                     : 0;
    for (Word depth = chain.size(); depth > 0 && depth >= calls; --depth) {
        // A lock is this thread's only if it has run on that stack.
        const Connection &c = *chain[depth - 1];
        if (c.hasStack(stack)) {
            const VirtAddr frame{c.frame()};
            voidHolder(kernel.memory, c.host, frame + XPC_HOLDER_OFFSET);
            kernel.memory.write(c.host, frame, Word{0});
        }
        stack = connections.field(c, SKY_OUT_STACK);
        if (const Word saved = connections.field(c, SKY_OUT_THREAD_POINTER))
            registers.threadPointer = saved;
        if (depth > calls)
            kernel.memory.write(c.client, c.out + SKY_OUT_STACK, Word{0});
    }
    if (calls == 0)
        return kernel.lives.stopThread(thread);

    const Connection &failed = *chain[calls - 1];
    lists.enter(registers.engine, thread.home, failed.client);
    registers.gprs = {};
    registers.gprs[Rbx] = raw(failed.out);
    registers.gprs[Rdx] = status;
    registers.pc = SKY_TRAMPOLINE + SKY_RETURN;
    thread.depth = calls - 1;
    kernel.scheduler.makeReady(thread);
}

bool
SkyBridge::switchProcess(Thread &thread, Word process)
{
    const ProcessId target{process & 0xffffffff};
    const Chain chain = connections.chainOf(thread);
    const auto call =
        std::find_if(chain.rbegin(), chain.rend(),
                     [&](const Connection *c) { return c->host == target; });
    if (chain.empty() || (call == chain.rend() && target != thread.home))
        return false;
    if (kernel.dead(target)) {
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
SkyBridge::endProcess(ProcessId dead)
{
    if (!lists.has(dead))
        return;
    lists.drop(dead);
    connections.drop(dead);
    for (Thread &thread : kernel.threads) {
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
        most =
            std::max(most, kernel.processes[indexOf(chain[call]->host)].grace);
    return most;
}

void
SkyBridge::alarm()
{
    for (Thread &thread : kernel.threads) {
        auto &timeouts = thread.timeouts;
        const auto due = std::find_if(
            timeouts.begin(), timeouts.end(), [&](const Timeout &t) {
                return t.expires <= kernel.simulator.now();
            });
        if (due == timeouts.end() || !takesPart(thread))
            continue;
        const Chain chain = connections.chainOf(thread);
        const Timeout limit = *due;
        const bool open = chain.size() > limit.depth &&
                          raw(chain[limit.depth]->out) == limit.through;
        if (inTrampoline(thread) || (chain.size() == limit.depth &&
                                     thread.state == Thread::State::Ready)) {
            due->expires = kernel.soon();
        } else if (!open) {
            timeouts.erase(due);
        } else if (const Cycle grace = graceFrom(chain, limit.depth);
                   grace != 0 && !std::exchange(due->overdue, true)) {
            due->expires = kernel.simulator.now() + grace;
        } else {
            timeouts.erase(due, timeouts.end());
            unwind(thread, chain, limit.depth + 1, XPC_ETIMEOUT);
        }
    }
}

} // namespace xpc::skybridge
