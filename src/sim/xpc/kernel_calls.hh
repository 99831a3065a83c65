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

    Process *member(Word index);
    Answer memberIndex(PhysAddr runtime);
    Answer registerEntry();
    Answer publish();
    std::optional<Answer> lookup();
    std::optional<Answer> kill();
    Answer beginTry();
    Answer endTry();
    Answer collectFault();
    std::optional<std::string> name(Word address);

    Kernel &kernel;
    Thread &thread;
    const Arguments &args;
    /** The runtime state that the call is made in. */
    Process &process;
    PhysAddr self;
};

} // namespace xpc

#endif // XPC_SIM_KERNEL_CALLS_HH
