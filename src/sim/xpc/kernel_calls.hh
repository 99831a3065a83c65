#ifndef XPC_SIM_KERNEL_CALLS_HH
#define XPC_SIM_KERNEL_CALLS_HH

#include "sim/xpc/kernel.hh"

namespace xpc
{

/** One XPC_SYS call, made by a parked thread. libxpc wraps each of them. */
class KernelCalls
{
  public:
    static bool claims(Word number);
    static Kernel::Scope scopeOf(Word number);

    KernelCalls(Kernel &kernel, Thread &thread, const Arguments &args);

    void run(Word number);

  private:
    std::optional<Answer> dispatch(Word call);

    Answer memberIndex(PhysAddr runtime);
    Answer registerEntry();
    Answer publish();
    std::optional<Answer> lookup();
    std::optional<Answer> kill();
    Answer beginTry();
    Answer endTry();
    Answer collectFault();

  protected:
    std::optional<std::string> name(Word address);
    /** Wake whoever waits for a name. */
    void announce(const std::string &name);
    /** A look-up's answer; or, if it found nothing, a wait to try again. */
    std::optional<Answer> awaiting(const std::string &name, Answer answer);
    /** When a limit of args[0] cycles runs out. */
    std::optional<Cycle> expiry() const;
    Process *member(Word index);

    Kernel &kernel;
    Thread &thread;
    const Arguments &args;
    /** The runtime state that the call is made in. */
    Process &process;
    PhysAddr self;
};

} // namespace xpc

#endif // XPC_SIM_KERNEL_CALLS_HH
