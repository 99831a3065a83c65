#ifndef XPC_SIM_DIPC_DIPC_HH
#define XPC_SIM_DIPC_DIPC_HH

#include "mem/xpc_engine/codoms/rules.hh"
#include "sim/xpc/dipc/control_stacks.hh"

namespace xpc::dipc
{

/** dIPC's part of the kernel. Like the rest of it, it touches only parked
 * threads. */
class Dipc
{
  public:
    /** Makes a thread in a process, on a core. */
    using AddThread = std::function<Thread &(ProcessId, CoreId)>;

    Dipc(const Services &services, AddThread add_thread)
        : services(services), domains(services), pages(services),
          objects(services, domains, pages),
          stacks(services, domains, objects), addThread(std::move(add_thread))
    {}

    void startJob();
    void addProcess(const Process &process);
    /** Whether the code at `pc` may reach some memory, by the whole APL and a
     * thread's capabilities. */
    bool permits(const Hart &hart, const EngineRegisters &regs,
                 const DataUse &use) const
    {
        return use.size == 0 || !Rules(hart, regs, domains).data(use).denial;
    }

    /** Deal with a fault that is only the end of a dead process's call, or of
     * a timed-out one. */
    bool absorbs(Thread &thread);
    /** A crash in a domain that its own process has called costs only that
     * call. */
    bool contains(Thread &thread);
    /** Whether a callee's fault comes of memory, a stack or a DCS that
     * another process has handed it. */
    bool blamesCaller(const Thread &thread, Cause cause, Word address) const;
    void cutOut(ProcessId dead);

    Answer limitCall(Thread &thread, std::optional<Cycle> expires, Word proxy);
    void alarm();
    /** When a callee that has timed out must next give up its core. */
    std::optional<Cycle> endOfSlice();

    void transfer(Archive &archive) { archive(domains, objects); }

  private:
    void expire(Thread &thread);
    Thread &copyOf(Thread &thread);

    const Services &services;

  public:
    Domains domains;
    Pages pages;
    Objects objects;
    ControlStacks stacks;

  private:
    AddThread addThread;
};

} // namespace xpc::dipc

#endif // XPC_SIM_DIPC_DIPC_HH
