#ifndef XPC_EMBEDDED_CPU_HH
#define XPC_EMBEDDED_CPU_HH

#include "embedded/core_memory.hh"
#include "embedded/isa/processor.hh"
#include "embedded/timing/core_timing.hh"

namespace xpc
{

/** One core: Unicorn runs its instructions, which are timed a slice at a time.
 */
class Cpu final : private Unicorn::Hooks, private Processor
{
  public:
    struct Stop
    {
        enum class Kind : std::uint8_t
        {
            Time,
            Limit,
            Syscall,
            M5op,
            Fault
        };

        Kind kind;
        /** For an m5op, the detail is its function. */
        Exception exception{};
        /** When the instruction before a system call or a fault retired. */
        Cycle since = 0;
    };

    Cpu(const Board &board, CoreId id);

    /** It stops with the slice that passes `turn`, or with the instruction
     * that passes `alarm`. After a system call or an m5op, the PC is the next
     * one's. */
    Stop run(Cycle turn, Cycle alarm);

    void save(Registers &registers) const;
    void load(const Registers &registers);
    ProcessId process() const { return ProcessId{hart.regs[Reg::Root]}; }

    const CoreId id;
    Unicorn unicorn;
    std::unique_ptr<CoreTiming> timing;

  private:
    bool instruction(Word next) override;
    void access(PhysAddr address, unsigned size, bool store) override;
    std::uint8_t *reach(VirtAddr address, unsigned size, bool store) override
    {
        return stop ? nullptr : memory.reach(address, size, store);
    }
    PhysAddr mapPage(VirtAddr page, bool fetch) override
    {
        return memory.mapPage(page, fetch);
    }
    void exception(CauseId cause) override;

    uc_engine *registers() override { return unicorn.engine(); }
    Moment moment() const override { return {pc, id, timing->now()}; }
    std::optional<Exception> move(Access access, VirtAddr address, void *bytes,
                                  unsigned size) override
    {
        return memory.move(access, address, bytes, size);
    }

    /** From the instruction at the PC, as far as nothing needs to look. */
    void begin(const Placed *inst);
    /** Whether no limit or alarm is likely to come before its passage's end.
     */
    bool mayRunWhole(const Placed &inst) const
    {
        constexpr Cycle SlowInstruction = 4;
        return !followed && retired + inst.following < board.maxInstructions &&
               timing->now() + SlowInstruction * inst.following < alarm;
    }
    /** Time and retire the slice, up to `last`. */
    void finish(const Placed *last, Word next);
    /** A string instruction's element, a division, or one with a price. */
    void finishUnusual(Slice slice);
    unsigned roundsOf(const Op &op);
    void deny(const Exception &exception);
    /** `program` is for one of the engine's. */
    void retire(ProcessId in, Word at, const Program *program = nullptr);
    /** Those in one stretch of code are reported together. */
    void retireOrdinary(const Slice &slice);
    void flushRetirements();
    void follow(Word at);
    /** Control passes to `next`, which a unit may then refuse to run. */
    void goTo(Word next);
    void leavePage(Word next);
    /** Whether the units let the instruction at the PC start. */
    bool arrives();
    bool passes(const Op &op);
    /** Whether a unit has taken the fault in `stop`. */
    bool takesFault();
    /** After a flush of the pipeline. */
    void settle();
    bool mustStop();

    // In cpu_special.cc: the instructions in which Unicorn has no part.
    std::optional<Stop> runSpecial(const Placed &inst);
    std::optional<Stop> runEmulated(const Placed &inst);
    std::optional<Stop> runEngine(const Placed &inst);
    void runStandIn(Feed &feed, const StandIn &inst);
    /** Returns whether the next was such. */
    bool runPlainStandIns(Feed &feed);

    const Board &board;
    Hart &hart;
    Bill &bill;
    const bool followed;
    Cursor cursor;
    Word &pc = cursor.pc;
    CoreMemory memory;
    Word retired = 0;
    Cycle deadline = 0, alarm = 0;

    /** Of the slice that Unicorn is running. */
    const Placed *first = nullptr;
    bool midString = false;
    /** Why Unicorn stopped: for a Stop, or at an instruction of ours. */
    std::optional<Stop> stop;
    const Placed *special = nullptr;

    Recorder::Stretch stretch;
    Word unreported = 0, unreportedPc = 0;
    Cycle unreportedUntil = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_CPU_HH
