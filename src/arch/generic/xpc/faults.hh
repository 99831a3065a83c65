#ifndef XPC_BINDING_FAULTS_HH
#define XPC_BINDING_FAULTS_HH

#include "mem/request.hh"
#include "mem/xpc_engine/core/faults.hh"
#include "sim/faults.hh"
#include "sim/xpc/kernel/simulator.hh"

namespace xpc
{

class Core;

/** A fault for our kernel. Stock gem5 would panic. */
gem5::Fault kernelFault(Core &core, CauseId cause, Word detail);

/** The same for a request. The CPU drops a prefetch's. */
gem5::Fault accessFault(Core &core, const gem5::RequestPtr &request,
                        const Exception &exception);

/** The same, unless this is the first touch of a page that `owner` has mapped.
 */
gem5::Fault pageFault(Core &core, ProcessId owner,
                      const gem5::RequestPtr &request, Access access);

/** In place of an instruction that control may not reach, or not yet. */
gem5::Fault arrivalFault(Core &core);

gem5::Fault interruptFault(Core &core);

/** Does something on the host, once the pipeline is empty. */
gem5::Fault hostFault(Core &core, const char *name,
                      const std::function<void()> &action);

} // namespace xpc

#endif // XPC_BINDING_FAULTS_HH
