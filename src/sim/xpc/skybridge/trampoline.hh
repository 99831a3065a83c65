#ifndef __SIM_XPC_SKYBRIDGE_TRAMPOLINE_HH__
#define __SIM_XPC_SKYBRIDGE_TRAMPOLINE_HH__

#include <cstdint>
#include <vector>

namespace xpc::skybridge
{

/** guest/lib/x86/skybridge.inc, as SConstruct has assembled it. */
extern const std::vector<std::uint8_t> Trampoline;

} // namespace xpc::skybridge

#endif // __SIM_XPC_SKYBRIDGE_TRAMPOLINE_HH__
