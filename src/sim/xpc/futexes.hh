#ifndef XPC_SIM_FUTEXES_HH
#define XPC_SIM_FUTEXES_HH

#include "sim/xpc/convention.hh"
#include "sim/xpc/kernel_memory.hh"
#include "sim/xpc/scheduler.hh"

namespace xpc
{

/** Linux's futex system call, within one address space. */
class Futexes
{
  public:
    Futexes(const Convention &convention, Word clock_hz, KernelMemory &memory,
            Threads &threads, Scheduler &scheduler)
        : convention(convention), clockHz(clock_hz), memory(memory),
          threads(threads), scheduler(scheduler)
    {}

    std::int64_t call(Thread &thread, const Arguments &args, Cycle now);

    std::int64_t wake(ProcessId process, VirtAddr address, Word most,
                      std::uint32_t bits = ~0U);

    void expire(Cycle now);
    std::optional<Cycle> nextTimeout() const;

    void transfer(Archive &archive) { archive(tickets); }

  private:
    std::int64_t wait(Thread &thread, const Arguments &args,
                      std::uint32_t bits, std::optional<Cycle> since);
    std::int64_t requeue(ProcessId process, const Arguments &args);
    std::int64_t compare(ProcessId process, VirtAddr address, Word expected);
    std::vector<Thread *> waiters(ProcessId process, VirtAddr address,
                                  Word most, std::uint32_t bits);

    const Convention &convention;
    Word clockHz;
    KernelMemory &memory;
    Threads &threads;
    Scheduler &scheduler;
    Word tickets = 0;
};

} // namespace xpc

#endif // XPC_SIM_FUTEXES_HH
