#ifndef XPC_SIM_REPLAYER_HH
#define XPC_SIM_REPLAYER_HH

#include "sim/xpc/recorder.hh"
#include "sim/xpc/scheduler.hh"
#include "sim/xpc/tlb_model.hh"
#include "sim/xpc/trace.hh"

namespace xpc
{

/**
 * Sends threads through traces. The engine fetches a trace's instructions
 * from their own addresses, and asks here where each one goes and what it
 * accesses.
 */
class Replayer
{
  public:
    /** One instruction's run. It is wrong only on a mispredicted path. */
    struct Outcome
    {
        Word nextPc;
        const Word *addresses;
        bool last;
    };

    Replayer(Isa isa, const TraceImage &image, Machine &machine,
             KernelMemory &memory, Scheduler &scheduler, Recorder &recorder,
             std::vector<Hart> &harts, std::deque<TlbModel> &tlbs)
        : image(image), isa(isa), machine(machine), memory(memory),
          scheduler(scheduler), recorder(recorder), harts(harts), tlbs(tlbs)
    {}

    /** A parked thread is to run a trace, and then go on as it would have. */
    void begin(Thread &thread, Word trace, bool alone);

    /** The instruction that a core is to retire next, if it is replaying. */
    const TraceInst *next(CoreId core) const;

    /** Whether what it is replaying ends by leaving a kernel. */
    bool inKernelPath(CoreId core) const;

    /** For an instruction with `older` ones in flight ahead of it. */
    Outcome outcome(CoreId core, const TraceInst &inst, Word older) const;

    /** The next instruction has retired, and the recorder has been told. */
    void advance(CoreId core, Cycle now);

    /** What the last instruction must load into the core. */
    const Registers &after(CoreId core) const;

    void transfer(Archive &archive) { archive(frames, mapped); }

    const TraceImage &image;

  private:
    void allocate();

    Isa isa;
    Machine &machine;
    KernelMemory &memory;
    Scheduler &scheduler;
    Recorder &recorder;
    std::vector<Hart> &harts;
    std::deque<TlbModel> &tlbs;

    std::map<Word, PhysAddr> frames;
    std::map<ProcessId, bool> mapped;
};

} // namespace xpc

#endif // XPC_SIM_REPLAYER_HH
