#include "sim/xpc/linux_calls.hh"

#include <linux/sched.h>

#include <algorithm>
#include <cerrno>

namespace xpc
{

namespace
{

constexpr std::size_t MaxThreads = 65536;

} // anonymous namespace

const LinuxCalls::Call *
LinuxCalls::find(Isa isa, Word number)
{
    constexpr Word None = SyscallNumbers::None;
    static constexpr std::array<Call, 14> calls{{
        {{220, 56}, &LinuxCalls::clone, false},
        {{435, 435}, &LinuxCalls::clone3, false},
        {{93, 60}, &LinuxCalls::exitThread, true},
        {{94, 231}, &LinuxCalls::exitGroup, true},
        {{98, 202}, &LinuxCalls::futex, false},
        {{178, 186}, &LinuxCalls::getTid, false},
        {{96, 218}, &LinuxCalls::setTidAddress, false},
        {{124, 24}, &LinuxCalls::yield, false},
        {{129, 62}, &LinuxCalls::kill, true},
        {{130, 200}, &LinuxCalls::kill, true}, // tkill
        {{131, 234}, &LinuxCalls::killInGroup, true},
        {{None, 57}, &LinuxCalls::refuse, false}, // fork
        {{None, 58}, &LinuxCalls::refuse, false}, // vfork
        {{221, 59}, &LinuxCalls::refuse, false},  // execve
    }};
    const auto *found =
        std::find_if(calls.begin(), calls.end(), [&](const Call &call) {
            return call.numbers.matches(isa, number);
        });
    return found == calls.end() ? nullptr : found;
}

Kernel::Scope
LinuxCalls::scopeOf(const Kernel &kernel, Word number, ProcessId caller)
{
    const Call *call = find(kernel.isa, number);
    if (!call)
        return Kernel::Scope::NotOurs;
    if (!call->mayEndProcess)
        return Kernel::Scope::ThisCore;

    // Like stock gem5, leave the other cores alone if nothing that goes on
    // running can be affected.
    const auto &processes = kernel.processes;
    const auto &threads = kernel.threads;
    const bool only_clients =
        std::all_of(processes.begin(), processes.end(), [](const Process &p) {
            return p.spec.client && p.spec.job == 0;
        });
    const auto running =
        std::count_if(threads.begin(), threads.end(), [&](const Thread &t) {
            return t.home == caller && t.state == Thread::State::Ready;
        });
    const bool contained = processes.size() == 1 || running == 1;
    return !kernel.booted && only_clients && contained
               ? Kernel::Scope::ThisCore
               : Kernel::Scope::AllCores;
}

void
LinuxCalls::run(Word number)
{
    (this->*find(kernel.isa, number)->run)();
}

void
LinuxCalls::answer(std::int64_t value)
{
    thread.registers.gprs[kernel.convention.result] = value;
}

void
LinuxCalls::refuse()
{
    answer(-ENOSYS);
}

void
LinuxCalls::clone()
{
    const bool arm = kernel.isa == Isa::Arm;
    startThread(
        {args[0], args[1], args[2], args[arm ? 4 : 3], args[arm ? 3 : 4]});
}

void
LinuxCalls::clone3()
{
    const auto words = kernel.memory.read<std::array<Word, 8>>(
        thread.registers.process(), VirtAddr{args[0]});
    if (!words)
        return answer(-EFAULT);
    const auto [flags, pidfd, child, parent, signal, stack, size, tls] =
        *words;
    startThread({flags, stack + size, parent, child, tls});
}

void
LinuxCalls::startThread(const CloneRequest &request)
{
    if (!(request.flags & CLONE_THREAD))
        return refuse();
    if (kernel.threads.size() >= MaxThreads)
        return answer(-EAGAIN);

    const ProcessId process = thread.registers.process();
    Thread &child = kernel.addThread(process, kernel.scheduler.leastLoaded(),
                                     FirstThreadTid + kernel.threads.size());
    const EngineRegisters fresh = child.registers.engine;
    child.registers = thread.registers;
    child.registers.engine = fresh;
    child.registers.gprs[kernel.convention.result] = 0;
    child.registers.gprs[kernel.convention.stackPointer] = request.stack;

    const auto tid = static_cast<std::uint32_t>(child.tid);
    if (request.flags & CLONE_SETTLS)
        child.registers.threadPointer = request.threadPointer;
    if (request.flags & CLONE_PARENT_SETTID)
        kernel.memory.write(process, VirtAddr{request.parentTid}, tid);
    if (request.flags & CLONE_CHILD_SETTID)
        kernel.memory.write(process, VirtAddr{request.childTid}, tid);
    if (request.flags & CLONE_CHILD_CLEARTID)
        child.clearOnExit = VirtAddr{request.childTid};

    if (thread.dipc.manager) {
        kernel.dipc.stacks.adopt(child);
        return answer(tid);
    }
    if (kernel.booted)
        kernel.provision(child);
    else
        kernel.machine.plainThreadCreated(process);
    kernel.scheduler.makeReady(child);
    answer(tid);
}

void
LinuxCalls::exitThread()
{
    const auto &threads = kernel.threads;
    const bool last =
        std::none_of(threads.begin(), threads.end(), [&](const Thread &other) {
            return other.alive() && other.home == thread.home &&
                   other.id != thread.id;
        });
    // A callee cannot end a thread that it has only borrowed.
    if (last || inCall())
        return exitGroup();

    if (raw(thread.clearOnExit)) {
        kernel.memory.write(thread.home, thread.clearOnExit, std::uint32_t{0});
        kernel.futexes.wake(thread.home, thread.clearOnExit, 1);
    }
    kernel.entries.dropRuntime(thread.identity);
    kernel.chains.endThread(thread);
}

void
LinuxCalls::exitGroup()
{
    kernel.exitProcess(thread, static_cast<std::uint8_t>(args[0]));
}

void
LinuxCalls::futex()
{
    answer(kernel.futexes.call(thread, args, kernel.machine.now()));
}

void
LinuxCalls::getTid()
{
    const auto guest = thread.dipc.guests.find(thread.registers.process());
    const Thread &known = guest == thread.dipc.guests.end()
                              ? thread
                              : kernel.threads[guest->second];
    answer(static_cast<std::int64_t>(known.tid));
}

bool
LinuxCalls::inCall() const
{
    return thread.depth != 0 ||
           !LinkStack(kernel.memory, thread.registers).empty();
}

void
LinuxCalls::setTidAddress()
{
    if (!inCall())
        thread.clearOnExit = VirtAddr{args[0]};
    getTid();
}

void
LinuxCalls::yield()
{
    kernel.scheduler.yield(thread.core);
    answer(0);
}

/** Handlers are never run, so a signal ends the process that raises it. */
void
LinuxCalls::signal(Word number)
{
    answer(0);
    if (number == 0)
        return;
    thread.registers.pc -= kernel.convention.syscallBytes;
    kernel.crash(thread, Cause::Signal, number);
}

} // namespace xpc
