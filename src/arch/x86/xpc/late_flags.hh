#ifndef XPC_ARCH_X86_LATE_FLAGS_HH
#define XPC_ARCH_X86_LATE_FLAGS_HH

#include <cstdint>
#include <map>
#include <memory>

#include "sim/probe/probe.hh"

namespace gem5
{
class BaseCPU;
class ExecContext;
} // namespace gem5

namespace xpc::x86
{

/**
 * On O3, lets a micro-op leave a register of flags as it was, without waiting
 * for it. The old value is put in when the micro-op retires. That takes no
 * time, unless a later one has already acted on the wrong value: then all that
 * follows is fetched again.
 */
class LateFlags
{
  public:
    explicit LateFlags(gem5::BaseCPU *cpu) : cpu(cpu) {}

    /** For this result of the micro-op that is executing. */
    void keep(gem5::ExecContext *xc, int result);

  private:
    gem5::BaseCPU *const cpu;
    /** The results to put right, by their micro-ops' sequence numbers. */
    std::map<std::uint64_t, int> waiting;
    std::unique_ptr<gem5::ProbeListener> listener;
};

} // namespace xpc::x86

#endif // XPC_ARCH_X86_LATE_FLAGS_HH
