#ifndef XPC_BINDING_CORE_HH
#define XPC_BINDING_CORE_HH

#include "arch/generic/xpc/checks.hh"
#include "arch/generic/xpc/fs/paging.hh"
#include "arch/generic/xpc/insts/renamed_registers.hh"
#include "arch/generic/xpc/internals/cpu_internals.hh"
#include "arch/generic/xpc/isa_port.hh"
#include "arch/generic/xpc/se/known_rights.hh"
#include "arch/generic/xpc/se/walker.hh"
#include "arch/generic/xpc/stall.hh"
#include "sim/xpc/simulation.hh"

namespace xpc
{

class AddOn;

/**
 * Micro-ops change the engine by writing these private misc registers. Every
 * CPU model applies such a write only as the micro-op retires, so nothing on
 * a mispredicted path can change the engine's state.
 */
namespace latch
{

constexpr unsigned Value = 0x7000;
constexpr unsigned Gpr = Value + MaxValues;
/** Takes an opcode, and applies that instruction's commit. */
constexpr unsigned Commit = Gpr + NumGprs;
/** Ends a run of stand-ins. */
constexpr unsigned LeaveFeed = Commit + 1;
/** Takes a ticket of RenamedRegisters. */
constexpr unsigned Ticket = LeaveFeed + 1;
/** These take the next PC, and an event that has a price. The micro-op must
 * squash what follows. */
constexpr unsigned Jump = Ticket + 1, Pay = Jump + 1;

} // namespace latch

/**
 * The add-on's side of one thread context. It goes by context id, so it
 * stays the same when gem5 switches CPU models.
 */
class Core
{
  public:
    Core(AddOn &add_on, CoreId id);

    std::string name() const;
    gem5::ThreadContext *tc() const;
    ProcessId process() const
    {
        return paging ? paging->process() : ProcessId{hart.regs[Reg::Root]};
    }

    void writeLatch(unsigned index, Word value);

    /** Fill in what a micro-op sees of the ISA's state. */
    void describe(Frame &frame, Word pc, const Program &program) const;

    /** The values of the registers with these numbers. */
    Arguments arguments(const std::array<unsigned, 6> &numbers) const;
    void save(Registers &registers) const;
    /** Touches only what differs, so loading what was saved is free. */
    void load(const Registers &registers);
    /** Start the instruction at `pc` afresh, from its first micro-op. */
    void restartAt(Word pc) const;
    /** Point the context at the Process that the engine's root names. */
    void bindProcess();

    /** While a fault is being invoked: take it to the kernel. */
    void raise(CauseId cause, Word detail);

    /** Called from the CPU's probe point. */
    void retired(Word pc, Pipeline pipeline);
    /** The instruction retiring in this tick has faulted. */
    void faulted();
    bool justFaulted() const { return faultedAt == gem5::curTick(); }
    /** Report a retirement that is being held back. */
    void flushRetirement();

    AddOn &addOn;
    const CoreId id;
    Hart &hart;
    Walker walker;
    Stall stall;
    RenamedRegisters renamed;
    Checks checks;
    KnownRights rights;
    /** Only in a full system. */
    std::optional<Paging> paging;
    /** While set, the decoder puts an interrupt in every instruction's place.
     */
    bool interruptPending = false;

  private:
    void commit(const Program &program);
    void loadAllButPc(const Registers &registers, const Registers &now);
    /** From the micro-op that is retiring, which must squash what follows. */
    void jump(Word target) const;
    void leaveFeed();
    void spaceChanged();
    void report(Word pc, Pipeline pipeline, Cycle since, Cycle now);
    std::optional<Member> memberAt(Word pc);
    /** If it has slept since an instruction retired. */
    void countSleep(Cycle since);

    Frame staged;
    /** O3 tells of a retirement before it applies the commit; others after. */
    std::optional<Retirement> held;
    Cycle walkedWhenHeld = 0;
    std::optional<Retirement> committed;
    gem5::Tick faultedAt = gem5::MaxTick;
};

} // namespace xpc

#endif // XPC_BINDING_CORE_HH
