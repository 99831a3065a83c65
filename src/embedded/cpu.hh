#ifndef XPC_EMBEDDED_CPU_HH
#define XPC_EMBEDDED_CPU_HH

#include <variant>

#include "embedded/isa/decoder.hh"
#include "embedded/isa/processor.hh"
#include "embedded/shortcuts.hh"
#include "embedded/timing/pipeline.hh"
#include "embedded/unicorn.hh"
#include "mem/xpc_engine/codoms/rules.hh"
#include "sim/xpc/simulation.hh"

namespace xpc
{

/** What all cores share. */
struct Board
{
    Simulation &sim;
    PhysicalMemory &memory;
    MemorySystem &caches;
    Decoder &decoder;
    CoreDescription description;
    Word maxInstructions;
};

/** One core: Unicorn runs its instructions, and the pipeline times them. */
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
        Cause cause = Cause::Illegal;
        /** For a fault, as Kernel::fault has it; for an m5op, its function. */
        Word detail = 0;
        /** When the instruction before a system call or a fault retired. */
        Cycle since = 0;
    };

    Cpu(const Board &board, CoreId id);

    /** After a system call or an m5op, the PC is the next instruction's. */
    Stop run(Cycle until);

    void save(Registers &registers) const;
    void load(const Registers &registers);

    ProcessId process() const { return ProcessId{hart.regs[Reg::Root]}; }

    /** Take the process that dIPC's proxies have made the current one. */
    void followProxies()
    {
        hart.regs[Reg::Root] = raw(board.sim.kernel.currentProcess(hart.regs));
    }

    const CoreId id;
    Unicorn unicorn;
    Pipeline pipeline;

  private:
    /** Bytes hidden from a denied access, to be put back. */
    struct Undo
    {
        PhysAddr address;
        std::vector<std::uint8_t> bytes;
    };

    bool instruction(Word next) override;
    void access(PhysAddr address, unsigned size, bool store) override;
    std::uint8_t *reach(VirtAddr address, unsigned size, bool store) override;
    PhysAddr mapPage(VirtAddr page, bool fetch) override;
    void exception(Cause cause) override;

    uc_engine *registers() override { return unicorn.engine(); }
    Moment moment() const override { return {pc, id, pipeline.now()}; }
    std::optional<Exception> move(Access access, VirtAddr address, void *bytes,
                                  unsigned size) override;
    /** Where an emulated access goes. It must lie in one page. */
    std::variant<PhysAddr, Exception> resolve(Access access, VirtAddr address,
                                              unsigned size);

    AddressSpace &space() { return board.sim.memory.space(process()); }
    /** CODOMs' rules take their place. */
    Rights rightsAt(VirtAddr address)
    {
        return hart.hasDomains() ? EveryRight
                                 : space().rightsAt(address).value_or(0);
    }
    const Op *findOp();
    /** A string instruction's element, a division, or one with a price. */
    void finishUnusual(Word next);
    void timeLoop(bool repeating);
    void deny(Access access, VirtAddr address);
    void deny(const Exception &exception);
    /** Through the page table, or dIPC's global one. */
    std::optional<PhysAddr> translate(VirtAddr address);
    /** The same, if the page's rights allow an access. */
    std::optional<PhysAddr> translate(VirtAddr address, Access access)
    {
        return rightsAt(address) & rightFor(access) ? translate(address)
                                                    : std::nullopt;
    }
    /** Which of a page's addresses the access in hand has used. */
    VirtAddr originOf(PhysAddr address);
    /** The same through `shortcuts`. Nothing for a store to a page of code. */
    std::optional<PhysAddr> locate(VirtAddr address, Access access);
    void retire(Retirement::Kind kind, ProcessId in);
    /** Those in one stretch of code are reported together. */
    void retireOrdinary();
    void flushRetirements();
    /** Control passes to `next`, which CODOMs may then refuse to run. */
    void goTo(Word next);
    /** Whether CODOMs lets the instruction at the PC start. */
    bool arrives();
    bool passes(const Op &op);
    void undoInstruction();
    /** Whether the fault in `stop` has gone to the APL cache's refill handler.
     */
    bool takesMiss();
    std::optional<Stop> runSpecial(const Op &op);
    std::optional<Stop> runEmulated(const Op &op);
    std::optional<Stop> runEngine(const Op &op);
    /** Time the next instruction of a trace. Unicorn has no part in it. */
    void replay(const TraceInst &inst);
    /** After a flush of the pipeline. */
    void settle();
    bool mustStop();
    void forgetTranslations();

    const Board &board;
    Hart &hart;
    Bill &bill;
    Word pc = 0;
    Word retired = 0;
    Cycle deadline = 0;

    /** The native instruction that Unicorn is running, and what it has done.
     */
    const Op *current = nullptr;
    Accesses accesses;
    bool midString = false;
    std::vector<Undo> undo;
    /** Why Unicorn stopped: for a Stop, or at an instruction of ours. */
    std::optional<Stop> stop;
    const Op *special = nullptr;

    Recorder::Stretch stretch;
    Word unreported = 0;
    Cycle unreportedUntil = 0;

    static constexpr Word NoPage = Word{1} << 63;
    Shortcuts shortcuts;
    Word codePage = NoPage;
    PhysicalMemory::Ops *codeOps = nullptr;
    PhysAddr codeFrame{};
    VirtAddr voidPage{};
    Word spaceVersion = 0, codeVersion = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_CPU_HH
