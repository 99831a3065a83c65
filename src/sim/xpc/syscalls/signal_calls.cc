#include "sim/xpc/syscalls/signal_frames.hh"

namespace xpc
{

namespace
{

/** struct sigaction, where that has no restorer. */
using ShortAction = std::array<Word, 3>;

SignalAction
readAction(Call &c, Word address)
{
    if (c.os.abi.hasRestorer)
        return c.read<SignalAction>(address);
    const auto [handler, flags, mask] = c.read<ShortAction>(address);
    return {handler, flags, 0, mask};
}

constexpr Word SmallestStack = 2048;

Answer
setAction(Call &c)
{
    const int number = c.integer(0);
    require(c.args[3] == sizeof(Word) && number >= 1 && number <= MaxSignal,
            EINVAL);
    const SignalAction old = c.task.actions[number];
    if (c.args[1]) {
        const SignalAction action = readAction(c, c.args[1]);
        require(Signals::Blockable & bitOf(number), EINVAL);
        // Or a domain could enter another wherever it liked.
        require(action.handler <= 1 ||
                    c.os.supervisor.inSameDomain(c.thread, action.handler),
                EPERM);
        c.task.actions[number] = action;
        c.os.signals.dropIfIgnored(c.process.id, number);
    }
    return c.os.abi.hasRestorer
               ? c.writeIfAsked(c.args[2], old)
               : c.writeIfAsked(c.args[2],
                                ShortAction{old.handler, old.flags, old.mask});
}

Answer
setMask(Call &c)
{
    require(c.args[3] == sizeof(Word), EINVAL);
    Word &mask = c.signals().mask;
    const Word old = mask;
    if (c.args[1]) {
        const Word set = c.read<Word>(c.args[1]) & Signals::Blockable;
        switch (c.integer(0)) {
        case SIG_BLOCK: mask |= set; break;
        case SIG_UNBLOCK: mask &= ~set; break;
        case SIG_SETMASK: mask = set; break;
        default: return -EINVAL;
        }
    }
    return c.writeIfAsked(c.args[2], old);
}

Answer
setStack(Call &c)
{
    SignalStack &stack = c.signals().stack;
    SignalStack old = stack;
    const bool inside =
        old.holds(c.thread.registers.gprs[c.os.convention.stackPointer]);
    old.flags |= old.size == 0 ? SS_DISABLE : inside ? SS_ONSTACK : 0;
    if (c.args[0]) {
        const auto given = c.read<SignalStack>(c.args[0]);
        const Word mode = given.flags & 0x7fffffff;
        require(!inside, EPERM);
        require(mode <= SS_DISABLE, EINVAL);
        require(mode == SS_DISABLE || given.size >= SmallestStack, ENOMEM);
        stack = mode == SS_DISABLE
                    ? SignalStack{}
                    : SignalStack{given.base, given.flags & 0x80000000,
                                  given.size};
    }
    return c.writeIfAsked(c.args[1], old);
}

Answer
returnFromHandler(Call &c)
{
    try {
        popSignalFrame(c);
    } catch (const CallError &) {
        c.signals().mask &= ~bitOf(SIGSEGV);
        c.task.actions[SIGSEGV] = {};
        c.os.signals.send(c.process, &c.thread, {SIGSEGV, SI_KERNEL});
    }
    return Call::Answered;
}

/** What kill sends, or else what the caller has made up at an address. */
Signal
signalFrom(Call &c, Word number, int code, Word info = 0)
{
    Signal signal{static_cast<int>(number), code,
                  c.task.launch.uid << 32 | c.process.spec.pid};
    require(signal.number >= 0 && signal.number <= MaxSignal, EINVAL);
    if (info) {
        const auto given = c.read<SignalInfo>(info);
        signal = {signal.number, static_cast<int>(given[1]), given[2],
                  given[3]};
    }
    return signal;
}

Answer
send(Call &c, Process &process, Thread *thread, const Signal &signal)
{
    return signal.number == 0 || c.os.signals.send(process, thread, signal)
               ? 0
               : -EAGAIN;
}

/** A job's processes are one group, and know of no others. */
Answer
sendToProcesses(Call &c, const Signal &signal)
{
    const int pid = c.integer(0);
    const bool group =
        pid == 0 || static_cast<Word>(-Answer{pid}) == c.task.launch.group;
    Answer answer = -ESRCH;
    for (Process &other : c.os.processes) {
        const bool named = group || (pid == -1 && &other != &c.process) ||
                           other.spec.pid == static_cast<Word>(pid);
        if (named && !other.dead && other.spec.job == c.process.spec.job)
            answer = send(c, other, nullptr, signal);
    }
    return answer;
}

/** A pid of 0 stands for any. */
Answer
sendToThread(Call &c, int pid, int tid, const Signal &signal)
{
    require(tid > 0, EINVAL);
    Thread *thread = c.os.threadWith(tid);
    require(thread, ESRCH);
    // A callee goes by the identity of the thread that lent it its storage.
    const bool self =
        thread == &c.thread ||
        (thread->home == c.process.id && c.os.supervisor.inCall(c.thread) &&
         thread->registers.threadPointer == c.thread.registers.threadPointer);
    Process &process =
        self ? c.process : c.os.processes[indexOf(thread->home)];
    require(pid == 0 || process.spec.pid == static_cast<Word>(pid), ESRCH);
    return send(c, process, self ? &c.thread : thread, signal);
}

Answer
awaitSignal(Call &c)
{
    require(c.args[3] == sizeof(Word), EINVAL);
    if (c.args[2])
        c.waitAtMost(c.os.clocks.cyclesIn(c.read<Timespec>(c.args[2])));
    const Word set = c.read<Word>(c.args[0]) & Signals::Blockable;
    if (const auto signal = c.os.signals.take(c.thread, set)) {
        c.writeIfAsked(c.args[1], infoOf(*signal));
        return signal->number;
    }
    return c.timeIsUp() ? -EAGAIN : Call::Wait;
}

} // anonymous namespace

Call::Rows
signalCalls()
{
    using C = Call &;
    constexpr auto All = Call::Reach::AllCores;
    return {
        {{134, 13}, setAction},
        {{135, 14}, setMask},
        {{132, 131}, setStack},
        {{139, 15}, returnFromHandler},
        {{137, 128}, awaitSignal},
        {{136, 127}, // rt_sigpending
         [](C c) {
             return c.write(c.args[0], c.os.signals.pendingFor(c.thread) &
                                           c.signals().mask);
         }},
        {{133, 130}, // rt_sigsuspend
         [](C c) {
             require(c.args[0], EFAULT);
             c.waitUnderMask(c.args[0], c.args[1]);
             return Call::Wait;
         }},
        {{NotHere, 34}, [](C) { return Call::Wait; }}, // pause
        {{129, 62},                                    // kill
         [](C c) {
             return sendToProcesses(c, signalFrom(c, c.args[1], SI_USER));
         },
         All},
        {{138, 129}, // rt_sigqueueinfo
         [](C c) {
             return sendToProcesses(c, signalFrom(c, c.args[1], 0, c.args[2]));
         },
         All},
        {{130, 200}, // tkill
         [](C c) {
             return sendToThread(c, 0, c.integer(0),
                                 signalFrom(c, c.args[1], SI_TKILL));
         },
         All},
        {{131, 234}, // tgkill
         [](C c) {
             return sendToThread(c, c.integer(0), c.integer(1),
                                 signalFrom(c, c.args[2], SI_TKILL));
         },
         All},
        {{240, 297}, // rt_tgsigqueueinfo
         [](C c) {
             return sendToThread(c, c.integer(0), c.integer(1),
                                 signalFrom(c, c.args[2], 0, c.args[3]));
         },
         All},
    };
}

} // namespace xpc
