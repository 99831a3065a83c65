#ifndef XPC_SIM_ENDPOINTS_HH
#define XPC_SIM_ENDPOINTS_HH

#include "sim/xpc/entries.hh"
#include "sim/xpc/replayer.hh"

namespace xpc
{

/**
 * Synchronous calls between threads, as a microkernel makes them. The work
 * is done here, on the host; the thread that runs next pays for it by
 * replaying the kernel's recorded path. A method that gives no answer has
 * dealt with the registers itself.
 */
class Endpoints
{
  public:
    Endpoints(const Convention &convention, Machine &machine,
              KernelMemory &memory, Threads &threads, Scheduler &scheduler,
              Replayer &replayer)
        : convention(convention), machine(machine), memory(memory),
          threads(threads), scheduler(scheduler), replayer(replayer)
    {}

    /**
     * A server says how many threads will receive. A client says 0, and
     * waits until they all do.
     */
    std::optional<Answer> open(Thread &thread, const std::string &name,
                               Word receivers);

    /** New pages, at one address in this process and in the server. */
    Answer share(const Thread &thread, Word endpoint, Word bytes);

    std::optional<Answer> call(Thread &thread, const Arguments &message);
    /** With no call to reply to, it only receives. */
    std::optional<Answer> replyAndReceive(Thread &thread,
                                          const Arguments &message);

    /** Give an error to every thread that was waiting on a dead server. */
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
    void wakeWaiters(Endpoint &endpoint);
    void deliver(Thread &from, Thread::State why, Thread &to,
                 const Arguments &message, bool reply);

    const Convention &convention;
    Machine &machine;
    KernelMemory &memory;
    Threads &threads;
    Scheduler &scheduler;
    Replayer &replayer;

    std::vector<Endpoint> endpoints;
    Word nextShared = XPC_SHARED_WINDOW;
};

} // namespace xpc

#endif // XPC_SIM_ENDPOINTS_HH
