#ifndef XPC_SIM_THREAD_HH
#define XPC_SIM_THREAD_HH

#include <deque>
#include <string>
#include <vector>

#include "mem/xpc_engine/registers.hh"
#include "sim/xpc/archive.hh"
#include "sim/xpc/machine.hh"
#include "sim/xpc/syscalls/posix_thread.hh"

namespace xpc
{

/** All that a core holds of a thread. */
struct Registers
{
    std::array<Word, 32> gprs{};
    Word pc = 0;
    Word threadPointer = 0;
    EngineRegisters engine;
    /** Flags and vector registers, in the engine's own form. */
    std::vector<std::uint8_t> rest;

    ProcessId process() const { return ProcessId{engine[Reg::Root]}; }

    bool operator==(const Registers &other) const
    {
        return gprs == other.gprs && pc == other.pc &&
               threadPointer == other.threadPointer &&
               engine.values == other.engine.values && rest == other.rest;
    }

    void transfer(Archive &archive)
    {
        archive(gprs, pc, threadPointer, engine);
        archive.engineBytes(rest);
    }
};

/** A place in a call chain: a depth, and the process running there. */
struct CallLevel
{
    Word link;
    ProcessId process;
};

/** Calls made from `level` are unwound once the time has passed. */
struct Deadline
{
    CallLevel level{};
    Cycle expires = 0;
    /** The time has passed once, and the callees are in their grace. */
    bool overdue = false;

    void transfer(Archive &archive)
    {
        archive(level, expires);
        if (archive.has(Archive::Grace))
            archive(overdue);
    }
};

/** A fault at `level` resumes from here, and does not end the process. */
struct Catcher
{
    CallLevel level{};
    VirtAddr report{};
    Registers registers;

    void transfer(Archive &archive) { archive(level, report, registers); }
};

/** A word that processes share goes by its physical address, and no process.
 */
struct FutexWait
{
    ProcessId process;
    VirtAddr address;
    std::uint32_t bits;
    Word ticket; // waiters wake in the order in which they came
    std::optional<Cycle> expires;
};

/** A thread's way through a trace. It is over once no step is left. */
struct Replay
{
    Word trace = 0;
    /** The steps that have retired, and all that there are. */
    Word done = 0, steps = 0;
    /** Whether it is the thing measured, and not part of a call. */
    bool alone = false;
    /** The thread's own registers, which the trace's micro-ops spoil. */
    Registers after;

    bool running() const { return done < steps; }
    void transfer(Archive &a) { a(trace, done, steps, alone, after); }
};

using ThreadId = std::size_t;

/** The ids of threads that are not the first of their process count from here.
 */
constexpr Word FirstThreadTid = 10000;

/** What dIPC keeps for a thread, beside its block of guest memory. */
struct DipcThread
{
    /** 0 for a thread outside the global address space. */
    VirtAddr block{};
    PhysAddr dcs{};
    /** Its stack and thread pointer in each domain that it has called. */
    std::map<Tag, VirtAddr> visits;
    /** The parked thread that lends it an identity in each other process. */
    std::map<ProcessId, ThreadId> guests;
    Answer error = 0;
    /** For the callee of a call that timed out: it ends on returning from this
     * depth. */
    Word floor = 0;
    /** Its clones become guests. */
    bool manager = false;

    bool active() const { return raw(block) != 0; }
    void transfer(Archive &a)
    {
        a(block, dcs, visits, guests, error, floor, manager);
    }
};

/** The limit on a call of dIPC's or SkyBridge's, made at a depth through a
 * proxy or a connection. */
struct Timeout
{
    Word depth = 0, through = 0;
    Cycle expires = 0;
    /** As for a Deadline. */
    bool overdue = false;

    void transfer(Archive &archive)
    {
        archive(depth, through, expires);
        if (archive.has(Archive::Grace))
            archive(overdue);
    }
};

/**
 * The paper's scheduling state. Its runtime state, the address space and
 * capabilities, is whatever `registers.engine` says, and moves with xcall.
 */
struct Thread
{
    enum class State : std::uint8_t
    {
        Unstarted,
        Ready,
        AwaitingName,
        AwaitingFutex,
        AwaitingEndpoint,
        AwaitingReply,
        AwaitingGuest,
        Managing,
        Receiving,
        Serving,
        Dead,
        /** In a Linux system call, which is tried again as things change. */
        AwaitingCall,
        /** It runs no more, and ends once all cores have stopped. */
        Doomed,
    };

    ThreadId id = 0;
    State state = State::Unstarted;
    CoreId core = 0;
    ProcessId home{};
    Word tid = 0;
    /** The capability table of the thread's own runtime state. */
    PhysAddr identity{};
    VirtAddr clearOnExit{};
    FutexWait futex{};
    /** Current only while the thread is off its core, or parked. */
    Registers registers;
    std::vector<Deadline> deadlines;
    std::vector<Catcher> catchers;
    std::string awaitedName;
    /** The thread whose endpoint call this one is serving. */
    std::optional<ThreadId> replyTo;
    Replay replay;
    DipcThread dipc;
    /** Its open calls of dIPC's or SkyBridge's, as the kernel last found them.
     */
    Word depth = 0;
    std::vector<Timeout> timeouts;
    PosixThread posix;

    /** Whether its calls are ones that the link stack knows nothing of. */
    bool callsUnlinked() const
    {
        return dipc.active() || registers.engine[Reg::EptpList] != 0;
    }
    /** Set or clear the limit of the call made from here. XPC_ETIMEOUT if the
     * last such call ended late. */
    Answer limitCall(Word through, std::optional<Cycle> expires)
    {
        bool late = false;
        for (; !timeouts.empty() && timeouts.back().depth >= depth;
             timeouts.pop_back())
            late = timeouts.back().depth == depth && timeouts.back().overdue;
        if (expires)
            timeouts.push_back({depth, through, *expires});
        return late ? XPC_ETIMEOUT : XPC_OK;
    }

    bool alive() const
    {
        return state != State::Unstarted && state != State::Dead;
    }

    CallLevel level() const
    {
        return {registers.engine[Reg::Link] + depth, registers.process()};
    }

    /** The innermost catcher set at this level. Stale ones are dropped. */
    std::optional<Catcher> popCatcher()
    {
        const CallLevel here = level();
        while (!catchers.empty() && catchers.back().level.link >= here.link) {
            Catcher last = std::move(catchers.back());
            catchers.pop_back();
            if (last.level.link == here.link &&
                last.level.process == here.process) {
                return last;
            }
        }
        return {};
    }

    void transfer(Archive &archive)
    {
        archive(id, state, core, home, tid, identity, clearOnExit, futex,
                registers, deadlines, catchers, awaitedName, replyTo, replay,
                dipc, depth, timeouts);
        if (archive.has(Archive::OwnSyscalls))
            archive(posix);
    }
};

/** References stay valid, but a new thread may take a dead one's place. */
using Threads = std::deque<Thread>;

} // namespace xpc

#endif // XPC_SIM_THREAD_HH
