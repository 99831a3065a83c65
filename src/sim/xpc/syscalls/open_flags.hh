// Four of open's flags differ between the ISAs. Two of them are only hints.

#ifndef XPC_SIM_SYSCALLS_OPEN_FLAGS_HH
#define XPC_SIM_SYSCALLS_OPEN_FLAGS_HH

#include <fcntl.h>

#include "mem/xpc_engine/types.hh"

namespace xpc
{

constexpr int UnportableFlags = 0740000;

inline int
hostFlags(Isa isa, Word flags)
{
    const bool arm = isa == Isa::Arm;
    return (static_cast<int>(flags) & ~UnportableFlags) |
           (flags & (arm ? 040000 : 0200000) ? O_DIRECTORY : 0) |
           (flags & (arm ? 0100000 : 0400000) ? O_NOFOLLOW : 0);
}

} // namespace xpc

#endif // XPC_SIM_SYSCALLS_OPEN_FLAGS_HH
