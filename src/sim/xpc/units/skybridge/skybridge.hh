#ifndef XPC_SIM_UNITS_SKYBRIDGE_SKYBRIDGE_HH
#define XPC_SIM_UNITS_SKYBRIDGE_SKYBRIDGE_HH

#include "sim/xpc/units/skybridge/connections.hh"

namespace xpc::skybridge
{

/** SkyBridge's part of the kernel. It deals with each call that the trampoline
 * cannot finish. */
class SkyBridge final : public KernelUnit, private Carrier
{
  public:
    explicit SkyBridge(Kernel &kernel)
        : kernel(kernel), lists(kernel),
          scanner(kernel, kernel.settings.flag("skybridge.scan")),
          connections(kernel, lists, scanner)
    {}

    static bool inTrampoline(const Thread &thread)
    {
        return thread.registers.pc - SKY_TRAMPOLINE < PageBytes;
    }
    static bool takesPart(const Thread &thread)
    {
        return thread.registers.engine[Reg::EptpList] != 0;
    }

    /** VMFUNC did not lead to the process that it was meant to. Returns false
     * if no open call does. */
    bool switchProcess(Thread &thread, Word process);
    /** A key was wrong. Returns false if there is no call to fail. */
    bool refuse(Thread &thread);
    /** The thread is not where its calls say, which only an attacker brings
     * about. */
    void crash(Thread &thread);

    Call::Rows calls() override;
    std::optional<Answer> beforeCall(const Thread &thread, Word number,
                                     const Arguments &args) override;
    void provision(Thread &thread) override;
    void endProcess(ProcessId dead) override;
    void endJob() override;
    Claim claim(const EngineRegisters &regs) override
    {
        return {regs[Reg::EptpList] ? static_cast<Carrier *>(this) : nullptr};
    }
    bool binds(ProcessId process) override { return lists.has(process); }
    bool absorb(Thread &thread, Exception &exception) override;
    void alarm() override;
    bool hear(Word tag, Word argument) override;
    void transfer(Archive &archive) override { archive(lists, connections); }

    Kernel &kernel;
    EptpLists lists;
    Scanner scanner;
    Connections connections;

  private:
    using Chain = std::vector<const Connection *>;

    void locate(Thread &thread) override;
    bool blamesCaller(Thread &, const Exception &exception) override;
    void fail(Thread &thread, Answer status) override;

    static bool serves(const Thread &thread, const Chain &chain);
    /** Whether some of the calls that a thread seems to be in are another's.
     */
    bool contested(const Thread &thread, const Chain &chain) const;
    /** Fail the innermost of the first `calls` calls whose client lives. With
     * none, the thread ends. */
    void unwind(Thread &thread, const Chain &chain, Word calls, Answer status);
    /** The longest of the servers' from a call on. */
    Cycle graceFrom(const Chain &chain, Word call) const;
};

} // namespace xpc::skybridge

#endif // XPC_SIM_UNITS_SKYBRIDGE_SKYBRIDGE_HH
