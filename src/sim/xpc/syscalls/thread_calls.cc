// Starting, placing and ending threads.

#include <linux/sched.h>

#include <algorithm>

#include "sim/xpc/syscalls/futexes.hh"

namespace xpc
{

namespace
{

struct CloneRequest
{
    Word flags, stack, parentTid, childTid, threadPointer;
};

Answer
refuseFork(Call &c)
{
    return c.unsupported("fork");
}

Answer
refuseExec(Call &c)
{
    return c.unsupported("exec");
}

/** Tell a thread that has asked to know which core it is on. */
void
publishCore(Call &c, const Thread &thread)
{
    if (thread.posix.sequence) {
        c.os.memory.write(
            thread.home, VirtAddr{thread.posix.sequence},
            std::array<std::uint32_t, 2>{thread.core, thread.core});
    }
}

Answer
startThread(Call &c, const CloneRequest &request)
{
    constexpr Word Shared =
        CLONE_THREAD | CLONE_VM | CLONE_SIGHAND | CLONE_FILES | CLONE_FS;
    if (!(request.flags & CLONE_THREAD))
        return refuseFork(c);
    if ((request.flags & Shared) != Shared)
        return c.unsupported("a thread with files of its own");
    const Word affinity = c.thread.posix.affinity;
    Thread *child = c.os.supervisor.newThread(
        c.process.id, c.os.scheduler.leastLoaded(affinity));
    require(child, EAGAIN);

    const Convention &convention = c.os.convention;
    Registers &registers = child->registers;
    const EngineRegisters fresh = registers.engine;
    registers = c.thread.registers;
    registers.engine = fresh;
    registers.gprs[convention.result] = 0;
    if (request.stack)
        registers.gprs[convention.stackPointer] = request.stack;
    child->posix.signals[c.process.id].mask = c.signals().mask;
    child->posix.affinity = affinity;
    child->posix.name = c.thread.posix.name;

    const auto tid = static_cast<std::uint32_t>(child->tid);
    if (request.flags & CLONE_SETTLS)
        registers.threadPointer = request.threadPointer;
    if (request.flags & CLONE_PARENT_SETTID)
        c.os.memory.write(c.process.id, VirtAddr{request.parentTid}, tid);
    if (request.flags & CLONE_CHILD_SETTID)
        c.os.memory.write(c.process.id, VirtAddr{request.childTid}, tid);
    if (request.flags & CLONE_CHILD_CLEARTID)
        child->clearOnExit = VirtAddr{request.childTid};
    c.os.supervisor.startThread(*child, c.thread);
    return tid;
}

Answer
clone(Call &c)
{
    return startThread(c, {c.args[0], c.args[1], c.args[2],
                           c.args[c.os.abi.cloneChildTid],
                           c.args[c.os.abi.cloneThreadPointer]});
}

Answer
clone3(Call &c)
{
    const auto [flags, pidfd, child, parent, signal, stack, size, tls] =
        c.read<std::array<Word, 8>>(c.args[0]);
    return startThread(c, {flags, stack + size, parent, child, tls});
}

Answer
exitProcess(Call &c)
{
    c.os.supervisor.exitProcess(c.thread,
                                static_cast<std::uint8_t>(c.args[0]));
    return Call::Answered;
}

Answer
exitThread(Call &c)
{
    const Threads &threads = c.os.threads;
    const bool last =
        std::none_of(threads.begin(), threads.end(), [&](const Thread &other) {
            return other.alive() && other.home == c.thread.home &&
                   &other != &c.thread;
        });
    // A callee cannot end a thread that it has only borrowed.
    if (last || c.os.supervisor.inCall(c.thread))
        return exitProcess(c);
    releaseFutexes(c);
    c.os.supervisor.endThread(c.thread);
    return Call::Answered;
}

Answer
getTid(Call &c)
{
    return static_cast<Answer>(c.os.supervisor.tidOf(c.thread));
}

Answer
setTidAddress(Call &c)
{
    if (!c.os.supervisor.inCall(c.thread))
        c.thread.clearOnExit = VirtAddr{c.args[0]};
    return getTid(c);
}

Answer
registerSequence(Call &c)
{
    constexpr Word Bytes = 32, Unregister = 1;
    Word &known = c.thread.posix.sequence;
    require(c.args[1] >= Bytes && c.args[0] % Bytes == 0 &&
                !c.os.supervisor.inCall(c.thread),
            EINVAL);
    if (c.args[2] == Unregister) {
        require(known == c.args[0], EINVAL);
        return c.write(std::exchange(known, 0), std::array<int, 2>{0, -1});
    }
    require(known == 0, known == c.args[0] ? EBUSY : EINVAL);
    require(c.extent(c.args[0], Bytes, Access::Store) == Bytes, EFAULT);
    known = c.args[0];
    publishCore(c, c.thread);
    return 0;
}

Thread &
named(Call &c)
{
    Thread *thread = c.integer(0) ? c.os.threadWith(c.integer(0)) : &c.thread;
    require(thread, ESRCH);
    return *thread;
}

Word
everyCore(Call &c)
{
    return (Word{1} << c.os.scheduler.cores()) - 1;
}

Answer
getAffinity(Call &c)
{
    require(c.args[1] >= sizeof(Word) && c.args[1] % sizeof(Word) == 0,
            EINVAL);
    c.write(c.args[2], named(c).posix.affinity & everyCore(c));
    return sizeof(Word);
}

Answer
setAffinity(Call &c)
{
    Word cores = 0;
    c.copy(c.args[2], &cores, std::min<Word>(c.args[1], sizeof(cores)),
           Access::Load);
    Thread &thread = named(c);
    require(cores & everyCore(c), EINVAL);
    thread.posix.affinity = cores;
    if (!(cores >> thread.core & 1)) {
        // What it is in the middle of may be this core's alone.
        require(!c.os.supervisor.inTransit(thread), EBUSY);
        c.os.scheduler.move(thread, c.os.scheduler.leastLoaded(cores));
        publishCore(c, thread);
    }
    return 0;
}

/** There is one policy, SCHED_OTHER, and so one priority. */
Answer
setPolicy(Call &c, Word policy, Word parameters)
{
    named(c);
    require(static_cast<int>(policy) == SCHED_NORMAL, EPERM);
    require(c.read<int>(parameters) == 0, EINVAL);
    return 0;
}

bool
isRealTime(int policy)
{
    return policy == SCHED_FIFO || policy == SCHED_RR;
}

} // anonymous namespace

Call::Rows
threadCalls()
{
    using C = Call &;
    return {
        {{220, 56}, clone},
        {{435, 435}, clone3},
        {{NotHere, 57}, refuseFork},
        {{NotHere, 58}, refuseFork},
        {{221, 59}, refuseExec},
        {{281, 322}, refuseExec},
        {{260, 61}, [](C) -> Answer { return -ECHILD; }}, // wait4
        {{95, 247}, [](C) -> Answer { return -ECHILD; }}, // waitid
        {{93, 60}, exitThread, Call::Reach::Exit},
        {{94, 231}, exitProcess, Call::Reach::Exit},
        {{178, 186}, getTid},
        {{96, 218}, setTidAddress},
        {{293, 334}, registerSequence},
        {{124, 24},
         [](C c) -> Answer {
             c.os.scheduler.yield(c.thread.core);
             return 0;
         }},
        {{123, 204}, getAffinity},
        {{122, 203}, setAffinity, Call::Reach::AllCores},
        // riscv_flush_icache. Every fetch already sees what has been stored.
        {{259, NotHere}, [](C) -> Answer { return 0; }},
        {{168, 309}, // getcpu
         [](C c) {
             c.writeIfAsked(c.args[0], c.thread.core);
             return c.writeIfAsked(c.args[1], 0U);
         }},
        {{119, 144}, [](C c) { return setPolicy(c, c.args[1], c.args[2]); }},
        {{118, 142},
         [](C c) { return setPolicy(c, SCHED_NORMAL, c.args[1]); }},
        {{120, 145}, [](C) -> Answer { return SCHED_NORMAL; }},
        {{121, 143}, [](C c) { return c.write(c.args[1], 0); }},
        {{125, 146},
         [](C c) -> Answer { return isRealTime(c.integer(0)) ? 99 : 0; }},
        {{126, 147}, [](C c) -> Answer { return isRealTime(c.integer(0)); }},
        {{141, 140}, [](C) -> Answer { return 20; }}, // getpriority: nice 0
    };
}

} // namespace xpc
