#ifndef XPC_SIM_SKYBRIDGE_SKYBRIDGE_HH
#define XPC_SIM_SKYBRIDGE_SKYBRIDGE_HH

#include "mem/xpc_engine/faults.hh"
#include "sim/xpc/skybridge/connections.hh"

namespace xpc::skybridge
{

/** What the kernel does for a call that the trampoline cannot finish. Every
 * core must be parked. */
class SkyBridge
{
  public:
    SkyBridge(const Services &services, bool scans)
        : lists(services), scanner(services, scans),
          connections(services, lists, scanner), services(services)
    {}

    static bool inTrampoline(const Thread &thread)
    {
        return thread.registers.pc - SKY_TRAMPOLINE < PageBytes;
    }
    static bool takesPart(const Thread &thread)
    {
        return thread.registers.engine[Reg::EptpList] != 0;
    }

    /** Whether a server's fault is past a buffer, whose size the client chose.
     * Each span begins with its stack's guard page. */
    static bool blamesCaller(Cause cause, Word address)
    {
        return (cause == Cause::Load || cause == Cause::Store) &&
               address >> SKY_SPANS_SHIFT == SKY_SPANS >> SKY_SPANS_SHIFT &&
               address % (Word{1} << SKY_SPAN_SHIFT) >= PageBytes;
    }

    /** For a new thread. */
    void provision(Thread &thread);
    void locate(Thread &thread) const;

    /** VMFUNC did not lead to the process that it was meant to. Returns false
     * if no open call does. */
    bool switchTo(Thread &thread, Word process);
    /** A key was wrong. Returns false if there is no call to fail. */
    bool refuse(Thread &thread);
    /** Fail the innermost call. With none, the thread ends. */
    void fail(Thread &thread, Answer status);
    void cutOut(ProcessId dead);
    void alarm();

    void reset()
    {
        connections.reset();
        lists.reset();
    }
    void transfer(Archive &archive) { archive(lists, connections); }

    EptpLists lists;
    Scanner scanner;
    Connections connections;

  private:
    using Chain = std::vector<const Connection *>;

    /** Fail the innermost of the first `calls` calls whose client lives. With
     * none, the thread ends. */
    void unwind(Thread &thread, const Chain &chain, Word calls, Answer status);
    /** The longest of the servers' from a call on. */
    Cycle graceFrom(const Chain &chain, Word call) const;

    const Services &services;
};

} // namespace xpc::skybridge

#endif // XPC_SIM_SKYBRIDGE_SKYBRIDGE_HH
