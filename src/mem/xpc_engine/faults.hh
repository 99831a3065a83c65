#ifndef XPC_ENGINE_FAULTS_HH
#define XPC_ENGINE_FAULTS_HH

#include <string>
#include <string_view>

#include "mem/xpc_engine/abi.h"
#include "mem/xpc_engine/types.hh"

namespace xpc
{

enum class Cause : std::uint8_t
{
    InvalidEntry = XPC_FAULT_INVALID_ENTRY,
    InvalidCap = XPC_FAULT_INVALID_CAP,
    InvalidLinkage = XPC_FAULT_INVALID_LINKAGE,
    Swapseg = XPC_FAULT_SWAPSEG,
    InvalidMask = XPC_FAULT_INVALID_MASK,
    LinkOverflow = XPC_FAULT_LINK_OVERFLOW,
    LinkUnderflow = XPC_FAULT_LINK_UNDERFLOW,
    Privilege = XPC_FAULT_PRIVILEGE,
    Illegal = XPC_FAULT_ILLEGAL,
    Fetch = XPC_FAULT_FETCH,
    Load = XPC_FAULT_LOAD,
    Store = XPC_FAULT_STORE,
    Arithmetic = XPC_FAULT_ARITHMETIC,
    Signal = XPC_FAULT_SIGNAL,
    Exit = XPC_FAULT_EXIT,
    DomainLoad = XPC_FAULT_DOMAIN_LOAD,
    DomainStore = XPC_FAULT_DOMAIN_STORE,
    DomainJump = XPC_FAULT_DOMAIN_JUMP,
    Capability = XPC_FAULT_CAPABILITY,
    Dcs = XPC_FAULT_DCS,
    Proxy = XPC_FAULT_PROXY,
    Vmfunc = XPC_FAULT_VMFUNC,
    AplMiss = XPC_FAULT_APL_MISS,
    /** A real instruction that the simulator cannot run rightly. */
    Unsupported = XPC_FAULT_UNSUPPORTED,
};

struct Exception
{
    Cause cause;
    /** An address or an operand; for a miss, the tag that is wanted. */
    Word detail;
};

/** The cause as a report shows it, such as "invalid xcall-cap". */
const char *describe(Cause cause);

/** Its detail holds the name's first 12 letters and digits. */
Exception unsupported(std::string_view name);
std::string unsupportedName(Word detail);

/** The cause of a denied access. */
Cause causeOf(Access access);

} // namespace xpc

#endif // XPC_ENGINE_FAULTS_HH
