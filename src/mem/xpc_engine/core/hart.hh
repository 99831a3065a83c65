#ifndef XPC_ENGINE_CORE_HART_HH
#define XPC_ENGINE_CORE_HART_HH

#include <deque>

#include "mem/xpc_engine/core/hardware.hh"

namespace xpc
{

class Chip;

/** What the units make of an access. */
struct Ruling : Verdict
{
    /** Unless it is for the page table to translate. */
    std::optional<PhysAddr> physical;
};

/** The hooks that apply to one thread's registers. Both simulators and the
 * kernel ask here, so the order of the checks stands once. */
class Hooks
{
  public:
    static constexpr std::size_t MaxUnits = 16;

    Hooks() = default;
    Hooks(const Chip &chip, const EngineRegisters &regs);

    bool has(unsigned groups) const { return (all & groups) != 0; }

    /** Until `visit` returns true for one. Returns whether it has. */
    template <typename Visit>
    bool any(unsigned group, Visit visit) const
    {
        for (std::size_t i = 0; i < count; ++i) {
            if (units[i].second & group && visit(*units[i].first))
                return true;
        }
        return false;
    }

    std::optional<Window> windowAt(const EngineRegisters &regs,
                                   VirtAddr address, Word size) const;
    /** A window decides first, and alone. Then come the units' checks, and
     * only after those the page table. */
    Ruling rule(const Hart &hart, const EngineRegisters &regs,
                const Use &use) const;

  private:
    std::array<std::pair<Hardware *, unsigned>, MaxUnits> units{};
    std::size_t count = 0;
    unsigned all = 0;
};

/** What the engine adds to one hardware thread. */
class Hart
{
  public:
    Hart(Chip &chip, CoreId id) : chip(chip), id(id) {}

    template <typename T>
    T &unit() const;

    bool has(unsigned groups) const { return hooks.has(groups); }
    /** After any change of what a unit's hooks() depends on. */
    void refresh() { hooks = Hooks(chip, regs); }
    /** Take a thread's registers. Returns whether that is a switch of address
     * space. */
    bool load(const EngineRegisters &next);

    std::optional<Window> windowAt(VirtAddr address, Word size) const
    {
        return hooks.windowAt(regs, address, size);
    }
    Ruling rule(const Use &use) const { return hooks.rule(*this, regs, use); }
    /** Count a verdict that is acted on. */
    const std::optional<Exception> &noted(const Verdict &verdict)
    {
        if (verdict.counter)
            ++counters[*verdict.counter];
        return verdict.denial;
    }

    /** No unit is asked about an instruction that ends before its page does.
     */
    static bool insidePage(Word pc, Word length)
    {
        return pc % PageBytes + length < PageBytes;
    }
    bool admits(Word pc, Word length, bool syscall) const
    {
        return insidePage(pc, length) || admitsAtEdge(pc, length, syscall);
    }
    /** The instruction at `pc` has retired, and `next` lies on another page.
     * Returns false if `next` must be fetched again, as it is now awaited. */
    bool leavePage(Word pc, Word next);
    /** Whether arrive() must decide before an instruction runs. */
    bool awaits(Word pc) const
    {
        return regs[Reg::Arriving] == pc || regs[Reg::Arriving] == AnyAddress;
    }
    std::optional<Exception> arrive(Word pc);

    Cycle beginWalk();
    PhysAddr locate(WalkReads &reads, PhysAddr address, bool top) const;
    bool isPrivileged(Word pc) const;
    /** Returns whether a unit has sent it to a handler of the guest's. */
    bool takeFault(const Exception &exception, Word &pc, Word &stack_pointer);
    void countFault(CauseId cause);

    Chip &chip;
    const CoreId id;
    EngineRegisters regs;
    Counters counters;
    /** Cycles that the next fetch is to wait. The Bill collects them. */
    Cycle owed = 0;

  private:
    bool admitsAtEdge(Word pc, Word length, bool syscall) const;

    Hooks hooks;
};

/** The engines of all cores, and the units' hardware. */
class Chip
{
  public:
    explicit Chip(const Settings &settings);
    Chip(const Chip &) = delete;
    Chip &operator=(const Chip &) = delete;

    void refresh();
    /** Every core must check again what it has in flight. */
    void recheck() { ++_rechecks; }
    Word rechecks() const { return _rechecks; }
    /** Of the harts. The units have their own. */
    void transfer(Archive &archive);

    HardwareList units;
    std::vector<Hart> harts;

  private:
    Word _rechecks = 0;
};

template <typename T>
T &
Hart::unit() const
{
    return chip.units.get<T>();
}

} // namespace xpc

#endif // XPC_ENGINE_CORE_HART_HH
