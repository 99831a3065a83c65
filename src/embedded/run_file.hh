#ifndef XPC_EMBEDDED_RUN_FILE_HH
#define XPC_EMBEDDED_RUN_FILE_HH

#include "mem/xpc_engine/core/settings.hh"
#include "sim/xpc/kernel/process.hh"
#include "sim/xpc/syscalls/task.hh"

namespace xpc
{

struct ProcessLaunch
{
    ProcessSpec spec;
    std::string input;
    /** The run file gives its arguments and environment. */
    Launch launch;
};

/**
 * A run, as xpc/running/simulators/embedded.py writes it: keys and values in
 * turn, each ended by a NUL. "process" begins a process, whose own keys
 * follow. The settings come first.
 */
struct RunFile
{
    explicit RunFile(const std::string &path);

    Settings::Values settings;
    std::vector<ProcessLaunch> processes;
};

} // namespace xpc

#endif // XPC_EMBEDDED_RUN_FILE_HH
