#ifndef XPC_SIM_UNITS_CODOMS_DIPC_HH
#define XPC_SIM_UNITS_CODOMS_DIPC_HH

#include "sim/xpc/units/codoms/control_stacks.hh"

namespace xpc::dipc
{

/** CODOMs' part of the kernel, which is dIPC. It carries the threads of the
 * global address space. */
class Dipc final : public KernelUnit, private Carrier
{
  public:
    explicit Dipc(Kernel &kernel);

    Answer limitCall(Thread &thread, std::optional<Cycle> expires, Word proxy);

    Call::Rows calls() override;
    std::optional<Answer> beforeCall(const Thread &thread, Word number,
                                     const Arguments &args) override;
    void afterCall(const Thread &thread, Word number, const Arguments &args,
                   Answer &result) override;
    void startProcess(Process &process) override;
    bool adopt(Thread &thread, const Thread &parent) override;
    void provision(Thread &thread) override;
    void endThread(Thread &thread) override;
    void endProcess(ProcessId dead) override;
    void endJob() override { started = false; }
    Claim claim(const EngineRegisters &regs) override
    {
        return {regs[Reg::ThreadBlock] ? static_cast<Carrier *>(this)
                                       : nullptr};
    }
    bool binds(ProcessId process) override
    {
        return kernel.memory.isGlobal(process);
    }
    bool absorb(Thread &thread, Exception &exception) override;
    void alarm() override;
    /** When a callee that has timed out must next give up its core. */
    std::optional<Cycle> nextAlarm() override;
    bool hear(Word tag, Word argument) override;
    void transfer(Archive &archive) override;

    Kernel &kernel;
    Domains domains;
    Pages pages;
    Objects objects;
    ControlStacks stacks;

  private:
    ProcessId processOf(const EngineRegisters &regs) const override
    {
        return stacks.currentProcess(regs);
    }
    void locate(Thread &thread) override { stacks.locate(thread); }
    bool inSameDomain(const Thread &thread, Word address) const override;
    Word tidOf(const Thread &thread) const override;
    bool mayCatch(const Thread &thread, CauseId cause) const override;
    bool blamesCaller(Thread &thread, const Exception &exception) override;
    void fail(Thread &thread, Answer status) override
    {
        stacks.unwind(thread, status);
    }
    bool contains(Thread &thread) override;

    /** The domain of the instruction that has made a system call. */
    Tag callerOf(const Thread &thread) const
    {
        return attributesAt(kernel, thread.registers.pc).tag();
    }
    void expire(Thread &thread);
    Thread &copyOf(Thread &thread);

    /** Whether the job has a process in the global address space. */
    bool started = false;
};

} // namespace xpc::dipc

#endif // XPC_SIM_UNITS_CODOMS_DIPC_HH
