#ifndef XPC_SIM_PROCESS_HH
#define XPC_SIM_PROCESS_HH

#include "sim/xpc/thread.hh"

namespace xpc
{

/**
 * How a process takes part in a run. A job is a set of processes that can
 * reach one another. Jobs run one after another, and each ends when all of
 * its clients have.
 */
struct ProcessSpec
{
    std::string name;
    Word pid = 0;
    unsigned job = 0;
    bool client = true;
    CoreId core = 0;
    std::string path;
};

/** The words by which a server's trampoline locks its contexts. */
struct LockWords
{
    VirtAddr first;
    Word count;
};

struct Process
{
    ProcessId id{};
    ProcessSpec spec;
    ThreadId mainThread = 0;
    bool dead = false;
    int status = 0;
    PhysAddr segList{};
    std::vector<LockWords> locks;
    Word entryPc = 0;
    /** Whether it has made an x-entry, which rules out SkyBridge. */
    bool servesXpc = false;
    /** Registers::rest, as its first thread started. */
    Archive::Bytes initialRest;
    Cycle grace = XPC_GRACE;
    /** The word that is set once it has looked for a segment and found none.
     */
    VirtAddr missedSegment{};

    void transfer(Archive &archive)
    {
        archive(dead, status, segList, locks, entryPc, servesXpc);
        if (archive.has(Archive::OwnSyscalls))
            archive.engineBytes(initialRest);
        if (archive.has(Archive::Grace))
            archive(grace, missedSegment);
    }
};

using Processes = std::deque<Process>;

} // namespace xpc

#endif // XPC_SIM_PROCESS_HH
