#ifndef XPC_SIM_CALL_CHAINS_HH
#define XPC_SIM_CALL_CHAINS_HH

#include "mem/xpc_engine/faults.hh"
#include "sim/xpc/convention.hh"
#include "sim/xpc/scheduler.hh"
#include "sim/xpc/segments.hh"

namespace xpc
{

/**
 * Mends call chains that a death or a time-out has broken (sections 4.2 and
 * 6.1 of the paper). All but the deadlines needs every core parked.
 */
class CallChains
{
  public:
    CallChains(const Convention &convention, KernelMemory &memory,
               Threads &threads, Processes &processes, Scheduler &scheduler,
               Segments &segments)
        : convention(convention), memory(memory), threads(threads),
          processes(processes), scheduler(scheduler), segments(segments)
    {}

    /** Invalidate a dead process's records, and move threads out of it. */
    void cutOut(ProcessId dead);

    /**
     * Return with `status` to the nearest live caller whose record lies at
     * or below `link`. With no such caller, the thread ends.
     */
    void unwind(Thread &thread, Answer status, Word link = ~Word{0});

    void endThread(Thread &thread);

    /** Whether an invalid-linkage fault is the caller's doing. */
    bool callerIsDead(Thread &thread);

    /** Whether a callee's fault comes of the segment that it was passed. */
    bool blamesCaller(Thread &thread, Cause cause, Word address);

    /** Set or clear the deadline of the calls made from here. XPC_ETIMEOUT if
     * the last such call ended late. */
    Answer setDeadline(Thread &thread, std::optional<Cycle> expires);
    void expireDeadlines(Cycle now);
    std::optional<Cycle> nextDeadline() const;

  private:
    bool stillOpen(Thread &thread, const CallLevel &level);
    /** The longest of those that are called from `link` on. */
    Cycle graceAbove(Thread &thread, Word link);
    void releaseContexts(ProcessId server, Word call_id);

    const Convention &convention;
    KernelMemory &memory;
    Threads &threads;
    Processes &processes;
    Scheduler &scheduler;
    Segments &segments;
};

} // namespace xpc

#endif // XPC_SIM_CALL_CHAINS_HH
