#ifndef XPC_SIM_KERNEL_HH
#define XPC_SIM_KERNEL_HH

#include "mem/xpc_engine/faults.hh"
#include "sim/xpc/call_chains.hh"
#include "sim/xpc/dipc/dipc.hh"
#include "sim/xpc/endpoints.hh"
#include "sim/xpc/recorder.hh"
#include "sim/xpc/skybridge/skybridge.hh"
#include "sim/xpc/syscalls/os.hh"

namespace xpc
{

/**
 * The operating system's part in syscall emulation, for both engines. It
 * owns processes, threads and the XPC objects, and has an Os for Linux's own
 * calls. It runs on the host and takes no simulated time.
 *
 * It never touches a running core. An engine parks a core, by copying its
 * registers into park(), makes one call, and loads what resume() returns.
 * A call that reaches beyond its own thread needs all cores parked, which
 * makes it atomic.
 */
class Kernel : private Supervisor
{
  public:
    enum class Scope : std::uint8_t
    {
        ThisCore,
        AllCores
    };

    Kernel(Isa isa, const Config &config, const Settings &settings,
           Machine &machine, KernelMemory &memory, std::vector<Hart> &harts,
           std::deque<TlbModel> &tlbs, Recorder &recorder,
           const TraceImage &traces);

    /** Add every process, and fill in the result. Give each its task and its
     * memory's layout, then start or restore. */
    Registers &addProcess(const ProcessSpec &spec);
    void start();

    Registers &park(CoreId core);
    /**
     * The thread to run, or null if the core is to idle. Any call into the
     * kernel may give work to idle cores, so ask for those again after each.
     */
    const Registers *resume(CoreId core);

    /** What must be parked for a system call made in a process. */
    Scope scopeOf(Word number, const Arguments &args, ProcessId process) const;

    /** The parked PC is the one after the system call. */
    void syscall(CoreId core);

    /**
     * The parked PC is the faulting instruction's. `detail` is the address
     * of a denied access, or an XPC instruction's operand. All cores.
     */
    void fault(CoreId core, Cause cause, Word detail);

    void alarm();

    /** End the current job, as m5_exit does. All cores. */
    void exitJob(int status);

    /** End the whole run as a failure. */
    void abandon(const std::string &why);

    /** Whether a system call needs the core's stores to have reached memory.
     */
    bool readsMemory(Word number) const;

    /** Under dIPC, proxies change it without the kernel. The core's stores
     * must have reached memory. */
    ProcessId currentProcess(const EngineRegisters &regs) const
    {
        return regs[Reg::Space] ? dipc.stacks.currentProcess(regs)
                                : ProcessId{regs[Reg::Root]};
    }

    /** Whether any program has used XPC yet. */
    bool inUse() const { return booted; }

    Os &posix() { return os; }
    Replayer &replays() { return replayer; }

    void transfer(Archive &archive);

  private:
    friend class KernelCalls;
    friend class DomainCalls;

    /** Limits the kernel's reach to a thread's own, while it lasts. */
    class Deputy
    {
      public:
        Deputy(Kernel &kernel, const Thread &thread);
        ~Deputy() { memory.permit = {}; }
        Deputy(const Deputy &) = delete;
        Deputy &operator=(const Deputy &) = delete;

      private:
        KernelMemory &memory;
    };

    // The Supervisor's part, in kernel_threads.cc.
    Thread *newThread(ProcessId home, CoreId core) override;
    void startThread(Thread &thread, const Thread &parent) override;
    void endThread(Thread &thread) override;
    void exitProcess(Thread &thread, int status) override;
    void dieOfSignal(Process &victim, Thread *thread, int signal) override;
    void locate(Thread &thread) override;
    bool inCall(Thread &thread) override;
    bool inTransit(const Thread &thread) const override;
    bool inSameDomain(const Thread &thread, Word address) const override;
    bool permits(const Thread &thread, VirtAddr address, Word size,
                 Access access) const override;
    std::optional<Answer> beforeCall(const Thread &thread, Word number,
                                     const Arguments &args) override;
    Answer afterCall(const Thread &thread, Word number, const Arguments &args,
                     Answer result) override;

    void endTurns();
    std::optional<Cycle> nextAlarm();

    Process &process(ProcessId id) { return processes[indexOf(id)]; }
    Word indexInJob(ProcessId id) const;
    Thread &addThread(ProcessId home, CoreId core);

    void boot();
    void provision(Thread &thread);

    // In kernel_jobs.cc.
    void startJob();
    void settle();
    std::string describeDeadlock() const;
    void finishJob(int status, std::string failure);
    bool dismissServers();
    void closeJob();

    // In kernel_blame.cc.
    void skipCall(Thread &thread, Answer status);
    bool blamesCaller(Thread &thread, Cause cause, Word detail);
    bool refuseCall(Thread &thread);

    bool deliver(Thread &thread, const FaultReport &report);
    FaultReport reportOf(const Thread &thread, Cause cause, Word detail) const;
    void crash(Thread &thread, Cause cause, Word detail);
    void kill(Process &victim, int status);

    Isa isa;
    const Config &config;
    const Convention &convention;
    Machine &machine;
    KernelMemory &memory;
    std::vector<Hart> &harts;
    Recorder &recorder;

    Threads threads;
    Processes processes;
    Scheduler scheduler;
    Entries entries;
    Segments segments;
    CallChains chains;
    Os os;
    Replayer replayer;
    Endpoints endpoints;
    const Services services;
    dipc::Dipc dipc;
    skybridge::SkyBridge skyBridge;

    /**
     * The tables are allocated on first use. A program that never uses XPC
     * thus gets the physical pages, and the cycles, of stock gem5.
     */
    bool booted = false;
    bool finished = false;
    unsigned job = 0;
    int runStatus = 0;
    /** Once a job is over, the time by which its servers must have ended. */
    std::optional<Cycle> parting;
    Word threadsMade = 0;
    /** The places of threads that have exited, for others of their process. */
    std::map<ProcessId, std::vector<ThreadId>> reaped;
    /** Crashes that no program has collected. Each fails the job. */
    std::deque<FaultReport> crashes;
};

} // namespace xpc

#endif // XPC_SIM_KERNEL_HH
