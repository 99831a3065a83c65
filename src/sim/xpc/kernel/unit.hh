#ifndef XPC_SIM_KERNEL_UNIT_HH
#define XPC_SIM_KERNEL_UNIT_HH

// The door by which a unit joins the kernel of syscall emulation.

#include "mem/xpc_engine/core/hardware.hh"
#include "sim/xpc/syscalls/call.hh"

namespace xpc
{

class Kernel;

/**
 * A unit whose calls take a thread into another process, unseen by the kernel.
 * Each thread has one carrier. This class itself is that of a thread that
 * makes no such calls.
 */
class Carrier
{
  public:
    virtual ~Carrier() = default;

    /** Whose process a thread is in. Its core's stores have reached memory. */
    virtual ProcessId processOf(const EngineRegisters &regs) const
    {
        return ProcessId{regs[Reg::Root]};
    }
    /** Bring a parked thread's root and depth up to date. */
    virtual void locate(Thread &) {}
    virtual bool inCall(Thread &thread) { return thread.depth != 0; }
    /** A number that grows with each open call. */
    virtual Word levelOf(const Thread &thread) const { return thread.depth; }
    /** Whether code at an address has the same rights as the thread has now.
     */
    virtual bool inSameDomain(const Thread &, Word address) const
    {
        return true;
    }
    /** What gettid gives. */
    virtual Word tidOf(const Thread &thread) const { return thread.tid; }

    /** Whether xpc_try may catch a fault. */
    virtual bool mayCatch(const Thread &, CauseId) const { return true; }
    /** Whether a callee's fault comes of what its caller has handed it. */
    virtual bool blamesCaller(Thread &, const Exception &) { return false; }
    /** Leave the innermost call with an error. */
    virtual void fail(Thread &, Answer status) {}
    /** Whether a crash has cost only the call, and not the process. */
    virtual bool contains(Thread &) { return false; }
};

/** A unit's part of the kernel. Like the rest, it touches only parked threads.
 */
class KernelUnit
{
  public:
    /** On a thread, to be its carrier. */
    struct Claim
    {
        Carrier *carrier = nullptr;
        /** It gives way to any other. */
        bool weak = false;
    };

    virtual ~KernelUnit() = default;

    /** Its rows of the call table, by Linux's numbers, by namedRow(), or for a
     * shipped unit by ownRow(). */
    virtual Call::Rows calls() { return {}; }
    /** Around every call. The first may give the result in its place. */
    virtual std::optional<Answer> beforeCall(const Thread &, Word number,
                                             const Arguments &)
    {
        return {};
    }
    virtual void afterCall(const Thread &, Word number, const Arguments &,
                           Answer &result)
    {}

    /** At the first use of any unit's own calls: allocate tables. */
    virtual void boot() {}
    /** Whether a fault is such a use, so that its instruction may try again.
     */
    virtual bool bootsAt(CauseId) const { return false; }

    /** As its job starts, before any thread runs. */
    virtual void startProcess(Process &) {}
    /** Returns whether it keeps a new thread, which then does not run. */
    virtual bool adopt(Thread &, const Thread &parent) { return false; }
    /** Give a thread its tables: as it starts, or else at boot. */
    virtual void provision(Thread &) {}
    /** A core passes to a thread from another, or from none. */
    virtual void switchTo(Thread &) {}
    virtual void endThread(Thread &) {}
    /** Take the threads that it carries out of a process that has died. */
    virtual void endProcess(ProcessId) {}
    /** Every process and thread of the job has ended. */
    virtual void endJob() {}

    virtual Claim claim(const EngineRegisters &) { return {}; }
    /** A thread may have another carrier now. */
    virtual void carrierChanged(Thread &) {}
    /** Whether a process depends on this unit's calls, and so can take no
     * other carrier. */
    virtual bool binds(ProcessId) { return false; }

    /** These three return whether they have dealt with a fault. The first
     * comes before it is counted, and may change it. The second comes before
     * the program hears of it, and the third if the program has not taken it.
     */
    virtual bool absorb(Thread &, Exception &) { return false; }
    virtual bool mend(Thread &, const Exception &) { return false; }
    virtual bool excuse(Thread &, const Exception &) { return false; }
    /** The signal that one of its own faults raises, if any does. */
    virtual std::optional<Signal> signalOf(const Thread &, const Exception &)
    {
        return {};
    }

    /** Its time, or another's, has come. All cores are parked. */
    virtual void alarm() {}
    virtual std::optional<Cycle> nextAlarm() { return {}; }

    /** Under Linux, the driver has sent a work item. Returns whether its tag
     * is this unit's. No other hook is called there. */
    virtual bool hear(Word tag, Word argument) { return false; }

    virtual void transfer(Archive &) {}
};

/** The units' parts of one kernel. */
class Units : public UnitList<KernelUnit, Kernel>
{
  public:
    using UnitList::UnitList;

    template <typename Hook, typename... Given>
    void each(Hook hook, Given &&...given) const
    {
        for (const auto &unit : all)
            ((*unit).*hook)(given...);
    }
    /** The first result that is true. */
    template <typename Hook, typename... Given>
    auto first(Hook hook, Given &&...given) const
    {
        decltype(((*all.front()).*hook)(given...)) result{};
        for (auto unit = all.begin(); unit != all.end() && !result; ++unit)
            result = ((**unit).*hook)(given...);
        return result;
    }

    Carrier &carrierOf(const EngineRegisters &regs) const
    {
        Carrier *carrier = &nobody;
        for (const auto &unit : all) {
            const KernelUnit::Claim claim = unit->claim(regs);
            if (claim.carrier && !claim.weak)
                return *claim.carrier;
            carrier = claim.carrier ? claim.carrier : carrier;
        }
        return *carrier;
    }
    Carrier &carrierOf(const Thread &thread) const
    {
        return carrierOf(thread.registers.engine);
    }
    bool carry(const Thread &thread) const
    {
        return &carrierOf(thread) != &nobody;
    }

  private:
    static inline Carrier nobody;
};

/** T is made from the Kernel, if it takes one. It may not use the other units
 * until later. */
template <typename T>
using DeclaredKernelUnit = Units::Declared<T>;

} // namespace xpc

#endif // XPC_SIM_KERNEL_UNIT_HH
