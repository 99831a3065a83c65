#ifndef XPC_SIM_UNITS_CODOMS_PAGES_HH
#define XPC_SIM_UNITS_CODOMS_PAGES_HH

#include "mem/xpc_engine/units/codoms/policy.h"
#include <optional>

#include "sim/xpc/units/codoms/state.hh"

namespace xpc::dipc
{

/**
 * The tags and protections of a process's own pages. The system calls that map
 * memory know nothing of tags, so they pass through here.
 */
class Pages
{
  public:
    explicit Pages(Kernel &kernel)
        : kernel(kernel), attributes(hardwareOf(kernel).pages)
    {}

    void load(const Process &process, Tag tag);
    /** Whether a system call would change the pages of any other domain. */
    bool changesOthers(Tag tag, Word number, const Arguments &args) const;
    /** A result, for a call that must not be made. */
    std::optional<Answer> before(ProcessId process, Word number,
                                 const Arguments &args);
    Answer after(ProcessId process, Tag tag, Word number,
                 const Arguments &args, Answer result);

    /** Pages that become capability storage are emptied. */
    Answer remap(ProcessId by, Tag to, Tag from, Word start, Word size,
                 bool storage);
    /** Nothing runs in a dead process. Its data stays, for callees that were
     * lent it. */
    void stopExecution(ProcessId dead);

  private:
    Kernel &kernel;
    PageAttributes &attributes;
};

} // namespace xpc::dipc

#endif // XPC_SIM_UNITS_CODOMS_PAGES_HH
