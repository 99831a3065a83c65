#ifndef XPC_SIM_UNITS_REPLAY_ENDPOINTS_HH
#define XPC_SIM_UNITS_REPLAY_ENDPOINTS_HH

#include "sim/xpc/units/replay/replayer.hh"

namespace xpc
{

constexpr Hold ForEndpoint{"endpoint"}, ForReply{"reply"},
    Receiving{"receiving", true}, ForInterrupt{"interrupt"};

/** A thread's part in a message to another core. */
struct Crossing
{
    /** The pair that it has sent by. It then makes the same call again. */
    std::optional<Word> sent;
    /** When the interrupt that wakes it arrives. */
    Cycle due = 0;

    void transfer(Archive &a) { a(sent, due); }
};

inline Crossing &
crossingOf(const Thread &thread)
{
    return thread.attached.get<Crossing>();
}

/** The thread whose call one is serving. */
inline std::optional<ThreadId> &
callerOf(const Thread &thread)
{
    struct Served
    {
        std::optional<ThreadId> caller;
    };
    return thread.attached.get<Served>().caller;
}

/**
 * Synchronous calls between threads, as a microkernel makes them. The work
 * is done here, on the host; the thread that runs next pays for it by
 * replaying the kernel's recorded path.
 */
class Endpoints
{
  public:
    Endpoints(Kernel &kernel, Replayer &replayer)
        : convention(kernel.convention), memory(kernel.memory),
          threads(kernel.threads), scheduler(kernel.scheduler),
          chip(kernel.chip), simulator(kernel.simulator),
          ipi(kernel.settings.number("cost.ipi")), replayer(replayer)
    {}

    /**
     * A server says how many threads will receive. A client says 0, and
     * waits until they all do.
     */
    Answer open(Thread &thread, const std::string &name, Word receivers);

    /** New pages, at one address in this process and in the server. */
    Answer share(const Thread &thread, Word endpoint, Word bytes);

    Answer call(Thread &thread, const Arguments &message);
    /** With no call to reply to, it only receives. */
    Answer replyAndReceive(Thread &thread, const Arguments &message);

    /** Interrupts between cores. */
    std::optional<Cycle> nextArrival() const;
    void arrive();

    /** Each gives an error to the threads that were waiting for it. */
    void dropThread(Thread &dead) { failCaller(dead, XPC_EDEAD); }
    void dropProcess(ProcessId dead);

    void reset() { endpoints.clear(); }
    void transfer(Archive &archive) { archive(endpoints, nextShared); }

  private:
    struct Endpoint
    {
        std::string name;
        ProcessId server{};
        bool dead = false;
        /** Receivers that have yet to arrive for the first time. */
        Word missing = 0;
        std::vector<ThreadId> receiving, waiting;

        void transfer(Archive &a)
        {
            a(name, server, dead, missing, receiving, waiting);
        }
    };

    Endpoint *find(Word first_word);
    void retryLater(Thread &thread, Endpoint &endpoint);
    void failCaller(Thread &server, Answer error);
    void wakeWaiters(Endpoint &endpoint);
    Word pairFor(const Thread &sender, Word bytes) const;
    /** False if either side has named memory that it does not have. */
    bool carry(const Thread &from, const Thread &to, const Arguments &message);
    /** Whether it must first replay its way to the interrupt. */
    bool sendsFirst(Thread &thread, const Arguments &message, bool reply);
    void interrupt(Thread &from, const Hold &why, Thread &to, bool reply);
    void deliver(Thread &from, const Hold &why, Thread &to,
                 const Arguments &message, bool reply);

    const Convention &convention;
    KernelMemory &memory;
    Threads &threads;
    Scheduler &scheduler;
    Chip &chip;
    Simulator &simulator;
    const Cycle ipi;
    Replayer &replayer;

    std::vector<Endpoint> endpoints;
    Word nextShared = XPC_SHARED_WINDOW;
};

} // namespace xpc

#endif // XPC_SIM_UNITS_REPLAY_ENDPOINTS_HH
