#ifndef XPC_SIM_LINUX_CALLS_HH
#define XPC_SIM_LINUX_CALLS_HH

#include "sim/xpc/kernel.hh"
#include "sim/xpc/linux_numbers.hh"

namespace xpc
{

/**
 * The Linux system calls that start, stop or end threads and processes.
 * They belong to our kernel, since a thread may be inside another process.
 */
class LinuxCalls
{
  public:
    static Kernel::Scope scopeOf(const Kernel &kernel, Word number,
                                 ProcessId caller);

    LinuxCalls(Kernel &kernel, Thread &thread, const Arguments &args)
        : kernel(kernel), thread(thread), args(args)
    {}

    void run(Word number);

  private:
    struct Call
    {
        SyscallNumbers numbers;
        void (LinuxCalls::*run)();
        bool mayEndProcess;
    };

    struct CloneRequest
    {
        Word flags, stack, parentTid, childTid, threadPointer;
    };

    static const Call *find(Isa isa, Word number);

    void clone();
    void clone3();
    void startThread(const CloneRequest &request);
    void exitThread();
    void exitGroup();
    void futex();
    void getTid();
    void setTidAddress();
    void yield();
    void kill() { signal(args[1]); }
    void killInGroup() { signal(args[2]); }
    void signal(Word number);
    void refuse();
    bool inCall() const;

    void answer(std::int64_t value);

    Kernel &kernel;
    Thread &thread;
    const Arguments &args;
};

} // namespace xpc

#endif // XPC_SIM_LINUX_CALLS_HH
