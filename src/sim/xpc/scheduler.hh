#ifndef XPC_SIM_SCHEDULER_HH
#define XPC_SIM_SCHEDULER_HH

#include "sim/xpc/thread.hh"

namespace xpc
{

/**
 * Cooperative and pinned: a thread stays on one core, and keeps it until it
 * waits, yields or ends. So nothing disturbs a measurement.
 */
class Scheduler
{
  public:
    Scheduler(Threads &threads, unsigned cores)
        : threads(threads), queues(cores)
    {}

    unsigned cores() const { return queues.size(); }

    /** The thread that has a core or is about to get it, if any. */
    Thread *current(CoreId core);

    void makeReady(Thread &thread);
    void stop(Thread &thread, Thread::State why);
    void yield(CoreId core);
    /** `to`, which was waiting, takes the core at once, and stays there. */
    void handOver(Thread &from, Thread::State why, Thread &to);

    bool anyReady() const;
    /** Whether a core has more threads to run than its current one. */
    bool contended(CoreId core) const { return queues[core].size() > 1; }

    /** The first of the cores with the fewest threads that may yet run. */
    CoreId leastLoaded() const;

    void transfer(Archive &archive) { archive(queues); }

  private:
    Threads &threads;
    std::vector<std::deque<ThreadId>> queues;
};

} // namespace xpc

#endif // XPC_SIM_SCHEDULER_HH
