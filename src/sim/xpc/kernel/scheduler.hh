#ifndef XPC_SIM_KERNEL_SCHEDULER_HH
#define XPC_SIM_KERNEL_SCHEDULER_HH

#include "sim/xpc/kernel/thread.hh"

namespace xpc
{

/**
 * A thread stays on one core, and keeps it until it waits, yields or ends. So
 * nothing disturbs a measurement. Only threads of one process, which may spin
 * for each other, take turns; and those of a core that has had an interrupt.
 */
class Scheduler
{
  public:
    Scheduler(Threads &threads, const Simulator &simulator, unsigned cores,
              Cycle turn)
        : threads(threads), simulator(simulator), turn(turn), queues(cores),
          shifts(cores)
    {}

    unsigned cores() const { return queues.size(); }

    /** The thread that has a core or is about to get it, if any. */
    Thread *current(CoreId core);

    void makeReady(Thread &thread);
    /** The same by an interrupt, after which it waits for at most a turn. */
    void interrupt(Thread &thread)
    {
        makeReady(thread);
        shifts[thread.core].interrupted = true;
    }
    void stop(Thread &thread, Thread::State why);
    void stop(Thread &thread, const Hold &why);
    void yield(CoreId core);
    /** `to`, which was waiting, takes the core at once, and stays there. */
    void handOver(Thread &from, const Hold &why, Thread &to);
    void move(Thread &thread, CoreId core);

    bool anyReady() const;
    /** Whether a core has more threads to run than its current one. */
    bool contended(CoreId core) const { return queues[core].size() > 1; }
    /** When its current thread must yield, if ever. */
    std::optional<Cycle> endOfTurn(CoreId core);

    /** Of the cores in a mask, the first with the fewest threads that may yet
     * run. */
    CoreId leastLoaded(Word allowed = ~Word{0}) const;

    /** How long it has had a core. A process's includes its dead threads'. */
    Cycle cpuTime(const Thread &thread);
    Cycle cpuTime(ProcessId home);

    void transfer(Archive &archive);

  private:
    struct Shift
    {
        /** The current thread has been charged up to here. */
        Cycle charged = 0;
        std::optional<Cycle> ends;
        bool interrupted = false;
    };

    void charge(CoreId core);
    /** Just before a core's current thread changes. */
    void endShift(CoreId core);

    Threads &threads;
    const Simulator &simulator;
    const Cycle turn;
    std::vector<std::deque<ThreadId>> queues;
    std::vector<Shift> shifts;
    std::map<ProcessId, Cycle> used;
};

} // namespace xpc

#endif // XPC_SIM_KERNEL_SCHEDULER_HH
