#ifndef XPC_SIM_MACHINE_HH
#define XPC_SIM_MACHINE_HH

#include <optional>
#include <string>

#include "mem/xpc_engine/abi.h"
#include "mem/xpc_engine/types.hh"

namespace xpc
{

using CoreId = unsigned;

/** A kernel call's answer: a value, or one of the negative XPC_E codes. */
using Answer = std::int64_t;

/** A process, by the value that stands for its page-table root. From 1. */
enum class ProcessId : Word
{
};

constexpr std::size_t
indexOf(ProcessId id)
{
    return raw(id) - 1;
}

/** Replayed code and its data lie here, in every address space alike. */
constexpr bool
inTraceWindow(Word address)
{
    return address - XPC_TRACE_WINDOW < XPC_WINDOW_BYTES;
}

/** Under Linux, on both ISAs. */
constexpr bool
inLinuxKernel(Word address)
{
    return address >> 63 != 0;
}

/** What the kernel needs from an engine. Nothing here takes simulated time. */
class Machine
{
  public:
    virtual ~Machine() = default;

    virtual Cycle now() const = 0;

    /** Contiguous, zeroed pages, if memory has that many left. */
    virtual std::optional<PhysAddr> allocatePages(Word count) = 0;
    virtual void readPhysical(PhysAddr from, void *to, Word size) = 0;
    virtual void writePhysical(PhysAddr to, const void *from, Word size) = 0;

    /** Look in a process's page table, faulting the page in if need be. */
    virtual std::optional<PhysAddr> translate(ProcessId, VirtAddr) = 0;

    /** Put a page of the kernel's in a process's page table, for good. */
    virtual void mapPage(ProcessId, VirtAddr, PhysAddr) = 0;

    /** A program that has not used XPC has made a thread. */
    virtual void plainThreadCreated(ProcessId) {}

    /** Call Kernel::alarm, with every core parked, at a time or never. */
    virtual void setAlarm(std::optional<Cycle> when) = 0;

    /** Tell the user, in the engine's log, why a job failed. */
    virtual void report(const std::string &text) = 0;

    /** The last job is over. */
    virtual void halt(int status) = 0;
};

} // namespace xpc

#endif // XPC_SIM_MACHINE_HH
