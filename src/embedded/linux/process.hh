#ifndef XPC_EMBEDDED_LINUX_PROCESS_HH
#define XPC_EMBEDDED_LINUX_PROCESS_HH

#include <random>

#include "embedded/linux/address_space.hh"
#include "sim/xpc/process.hh"

namespace xpc
{

struct ProcessLaunch
{
    ProcessSpec spec;
    std::string path;
    std::string input;
    std::vector<std::string> arguments, environment;
};

/** What Linux keeps for a process, beyond what the shared kernel does. */
struct LinuxProcess
{
    LinuxProcess(const ProcessLaunch &launch, PhysicalMemory &memory)
        : launch(launch), space(memory)
    {}

    /** Load the ELF and build the stack. Sets the PC and stack pointer. */
    void load(Isa isa, Registers &registers);

    const ProcessLaunch launch;
    AddressSpace space;
    /** The host's descriptor for each of the guest's. */
    std::map<int, int> files;
    /** With a fixed seed: the same run gives the same cycles. */
    std::mt19937 random{1}; // NOLINT(bugprone-random-generator-seed)
};

} // namespace xpc

#endif // XPC_EMBEDDED_LINUX_PROCESS_HH
