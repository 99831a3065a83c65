#ifndef XPC_ENGINE_UNITS_SKYBRIDGE_HARDWARE_HH
#define XPC_ENGINE_UNITS_SKYBRIDGE_HARDWARE_HH

#include "mem/xpc_engine/core/hart.hh"
#include "mem/xpc_engine/units/skybridge/abi.h"

namespace xpc
{

namespace Reg
{
constexpr Register EptpList{XPC_REG_EPTP_LIST};
/** The current EPT maps the first of these page-table roots to the second. */
constexpr Register EptGuest{XPC_REG_EPT_GUEST}, EptHost{XPC_REG_EPT_HOST};
/** The frame that it gives the identity page. */
constexpr Register EptIdentity{XPC_REG_EPT_IDENTITY};
constexpr Register EptTables{XPC_REG_EPT_TABLES};
} // namespace Reg

namespace Cause
{
inline const CauseId Vmfunc =
    declareFault(XPC_FAULT_VMFUNC, {"invalid VMFUNC"});
} // namespace Cause

namespace Counter
{
inline const CounterId Vmfuncs =
    declareCounter({"vmfuncs", "VMFUNC instructions completed"});
inline const CounterId EptWalks = declareCounter(
    {"ept_walks", "page walks made under an EPT", CounterInfo::Walks});
inline const CounterId EptpLoads =
    declareCounter({"eptp_loads", "servers put in an EPTP list"});
inline const CounterId EptpEvictions = declareCounter(
    {"eptp_evictions", "servers taken out of a full EPTP list"});
} // namespace Counter

} // namespace xpc

#endif // XPC_ENGINE_UNITS_SKYBRIDGE_HARDWARE_HH
