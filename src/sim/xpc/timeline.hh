#ifndef XPC_SIM_TIMELINE_HH
#define XPC_SIM_TIMELINE_HH

#include <vector>

#include "mem/xpc_engine/faults.hh"
#include "mem/xpc_engine/hart.hh"
#include "sim/xpc/event_log.hh"
#include "sim/xpc/machine.hh"

namespace xpc
{

/** Logs where each core runs, and its faults, for xpc/timeline.py. */
class Timeline
{
  public:
    static constexpr Word MaxEvents = 1000000;

    /** With an empty path, nothing is logged. */
    Timeline(const std::string &path, const std::vector<Hart> &harts)
        : log(path), harts(harts), places(harts.size())
    {}

    bool enabled() const { return log.enabled(); }

    /** After each retirement. */
    void look(CoreId core, Cycle now, bool replaying, ProcessId process)
    {
        if (log.enabled() && !betweenJobs)
            compare(core, now, replaying, process);
    }

    void fault(CoreId core, Cycle now, Cause cause, Word pc);
    void beginJob() { betweenJobs = false; }
    void endJob(Cycle now);

  private:
    /** Process, thread, call depth, replaying, calls and returns. */
    using Place = std::array<Word, 6>;

    void compare(CoreId core, Cycle now, bool replaying, ProcessId process);
    void write(const std::string &kind, Event event, Cycle now);

    EventLog log;
    const std::vector<Hart> &harts;
    std::vector<Place> places;
    Word events = 0;
    bool betweenJobs = false;
};

} // namespace xpc

#endif // XPC_SIM_TIMELINE_HH
