// Hands what gem5's Process has set up to our own system calls.

#ifndef XPC_ARCH_GENERIC_ADOPTION_HH
#define XPC_ARCH_GENERIC_ADOPTION_HH

#include "sim/xpc/syscalls/os.hh"

namespace gem5
{
class Process;
} // namespace gem5

namespace xpc
{

Launch launchOf(gem5::Process &process);

/** Its memory, as gem5's loader has left it. */
void adoptProgram(gem5::Process &process, AddressSpace &space);

/** Its memory and files, from a checkpoint of the time before
 * Archive::OwnSyscalls. That has no protections, so all may be used freely. */
void adoptRestored(gem5::Process &process, Os &os, ProcessId id);

} // namespace xpc

#endif // XPC_ARCH_GENERIC_ADOPTION_HH
