#ifndef XPC_SIM_SYSCALLS_TASK_HH
#define XPC_SIM_SYSCALLS_TASK_HH

#include <sys/resource.h>

#include "sim/xpc/syscalls/clocks.hh"
#include "sim/xpc/syscalls/host_file.hh"

namespace xpc
{

constexpr int MaxSignal = 64;

/** How a process was started. The defaults are those of gem5's Process. */
struct Launch
{
    std::vector<std::string> arguments, environment;
    std::string directory;
    /** The host's descriptors for its three standard streams. */
    std::array<int, 3> streams{};
    Word uid = 100, euid = 100, gid = 100, egid = 100;
    Word parent = 0, group = 100;
    std::string release = "5.1.0";
};

/** Laid out as the kernel's struct sigaction. */
struct SignalAction
{
    Word handler = 0, flags = 0, restorer = 0, mask = 0;
};

struct SignalTimer
{
    Timer timer;
    /** Its number is 0 if nothing is sent. */
    Signal signal;
    /** The thread that gets it, or 0 for any. */
    Word tid = 0;
    /** The expiries since its signal was sent, and those before the last one
     * was taken. */
    Word missed = 0, overrun = 0;
};

/** What Linux's system calls keep for a process. */
struct Task
{
    using Limit = std::array<Word, 2>; // soft and hard

    explicit Task(Launch launch);

    void transfer(Archive &archive);

    const Launch launch;
    std::string directory;
    unsigned umask = 022;
    Descriptors files;
    std::array<Limit, RLIM_NLIMITS> limits{};
    /** For each file that it locks, a description that stands for the process.
     * A checkpoint holds no locks. */
    std::map<FileId, std::shared_ptr<HostFile>> locks;

    std::array<SignalAction, MaxSignal + 1> actions{};
    std::vector<Signal> pending;
    /** setitimer's three have negative ids. */
    std::map<int, SignalTimer> timers;
    /** Code that returns from a handler that was given none, once it is made.
     */
    Word restorer = 0;
    Word randomState = 0;

  private:
    std::array<std::shared_ptr<HostFile>, 3> streams;
};

} // namespace xpc

#endif // XPC_SIM_SYSCALLS_TASK_HH
