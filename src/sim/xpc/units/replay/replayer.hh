#ifndef XPC_SIM_UNITS_REPLAY_REPLAYER_HH
#define XPC_SIM_UNITS_REPLAY_REPLAYER_HH

#include "mem/xpc_engine/units/replay/abi.h"
#include "sim/xpc/kernel/kernel.hh"
#include "sim/xpc/units/replay/trace_image.hh"

namespace xpc
{

namespace Counter
{
inline const CounterId Replays =
    declareCounter({"replays", "recorded paths replayed"});
} // namespace Counter

/** A thread's way through a trace. It is over once no step is left. */
struct Replay
{
    Word trace = 0;
    /** The steps that have retired, and all that there are. */
    Word done = 0, steps = 0;
    /** Whether it is the thing measured, and not part of a call. */
    bool alone = false;
    /** The thread's own registers, which the trace's micro-ops spoil. */
    Registers after;
    /** When its last step retired. */
    Cycle ended = 0;

    bool running() const { return done < steps; }
    void transfer(Archive &a)
    {
        a(trace, done, steps, alone, after);
        if (!a.isFirstFormat())
            a(ended);
    }
};

inline Replay &
replayOf(const Thread &thread)
{
    return thread.attached.get<Replay>();
}

/** Sends threads through traces. */
class Replayer final : public Feed
{
  public:
    explicit Replayer(Kernel &kernel)
        : Feed("replay", XPC_TRACE_WINDOW, XPC_WINDOW_BYTES),
          image(kernel.settings.text("traces")), kernel(kernel)
    {}

    /** A parked thread is to run a trace, and then go on as it would have. */
    void begin(Thread &thread, Word trace, bool alone);

    const StandIn *at(Word pc) const override { return image.at(pc); }
    const StandIn *next(CoreId core) const override;
    bool inKernelPath(CoreId core) const override;
    Outcome outcome(CoreId core, const StandIn &inst,
                    Word older) const override;
    void advance(CoreId core, Cycle now) override;
    unsigned plainAhead(CoreId core, Outcome *outcomes,
                        unsigned most) const override;
    void skip(CoreId core, unsigned count) override
    {
        replayOn(core).done += count;
    }
    const Registers &after(CoreId core) const override
    {
        return replayOn(core).after;
    }
    void drop(Thread &thread) override { replayOf(thread) = {}; }

    void transfer(Archive &archive) { archive(frames, mapped); }

    const TraceImage image;

  private:
    Replay &replayOn(CoreId core) const
    {
        return replayOf(*kernel.scheduler.current(core));
    }
    void allocate();

    Kernel &kernel;
    std::map<Word, PhysAddr> frames;
    std::map<ProcessId, bool> mapped;
};

} // namespace xpc

#endif // XPC_SIM_UNITS_REPLAY_REPLAYER_HH
