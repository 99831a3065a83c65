#include "sim/xpc/timeline.hh"

#include <utility>

namespace xpc
{

void
Timeline::write(const std::string &kind, Event event, Cycle now)
{
    if (++events <= MaxEvents)
        log.write(events < MaxEvents ? kind : "limit",
                  event.add("cycle", now));
}

void
Timeline::compare(CoreId core, Cycle now, bool replaying, ProcessId process)
{
    const Hart &hart = harts[core];
    const Word thread = hart.regs[Reg::LinkBase];
    const Place place{raw(process),
                      thread,
                      (hart.regs[Reg::Link] - thread) / XPC_LINK_BYTES,
                      replaying,
                      hart.counters[Counter::Calls],
                      hart.counters[Counter::Returns]};
    const Place was = std::exchange(places[core], place);
    if (was == place)
        return;
    const char *kind = place[4] != was[4]   ? "xcall"
                       : place[5] != was[5] ? "xret"
                                            : "switch";
    write(kind,
          Event()
              .add("core", core)
              .add("process", place[0] - 1)
              .add("thread", thread)
              .add("depth", place[2])
              .add("replaying", place[3]),
          now);
}

void
Timeline::fault(CoreId core, Cycle now, Cause cause, Word pc)
{
    write(
        "fault",
        Event().add("core", core).add("cause", describe(cause)).add("pc", pc),
        now);
}

void
Timeline::endJob(Cycle now)
{
    write("end", {}, now);
    betweenJobs = true;
}

} // namespace xpc
