#ifndef XPC_SIM_UNITS_SKYBRIDGE_SCANNER_HH
#define XPC_SIM_UNITS_SKYBRIDGE_SCANNER_HH

#include "mem/xpc_engine/units/skybridge/abi.h"
#include "sim/xpc/kernel/kernel.hh"

namespace xpc::skybridge
{

/**
 * Keeps VMFUNC's bytes out of a member's code. A page is scanned as it becomes
 * executable, and must have no way to change while it is.
 */
class Scanner
{
  public:
    Scanner(Kernel &kernel, bool scans) : kernel(kernel), scans(scans) {}

    /** Whether a process may join, once any stray bytes are rewritten. */
    bool admits(const Process &process);
    /** A result, for a member's system call that must not be made. */
    std::optional<Answer> before(ProcessId process, Word number,
                                 const Arguments &args);

  private:
    void guessRights(const Process &process);
    /** With the two bytes on each side, where those are executable. */
    bool holdsVmfunc(ProcessId process, Word start, Word end);

    Kernel &kernel;
    const bool scans;
};

} // namespace xpc::skybridge

#endif // XPC_SIM_UNITS_SKYBRIDGE_SCANNER_HH
