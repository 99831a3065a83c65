#ifndef XPC_ENGINE_CODOMS_RULES_HH
#define XPC_ENGINE_CODOMS_RULES_HH

// CODOMs' access rules. Both engines and the kernel ask here, and nowhere
// else.

#include <optional>

#include "mem/xpc_engine/codoms/capability.hh"
#include "mem/xpc_engine/faults.hh"
#include "mem/xpc_engine/hart.hh"

namespace xpc
{

struct Verdict
{
    std::optional<Exception> denial;
    /** Whether other capability registers might have given another answer. */
    bool needsCapabilities = false;
    bool aplHit = false;
};

/** A load or a store by the instruction at `pc`. */
struct DataUse
{
    Word pc, address, size;
    Access access;
    /** By cap.load or cap.store. */
    bool movesCapability = false;
};

/** The rules, for one set of registers and one APL. */
class Rules
{
  public:
    explicit Rules(const Hart &hart) : Rules(hart, hart.regs, hart.apl) {}
    Rules(const Hart &hart, const EngineRegisters &regs, const Apl &apl)
        : hart(hart), regs(regs), apl(apl)
    {}

    Verdict data(const DataUse &use) const;
    Verdict transfer(Tag from, Word target) const;

    struct Derived
    {
        Capability capability;
        std::optional<Exception> denial;
    };
    /** From the APL of the code at `pc`, or else from any capability register.
     */
    Derived make(Word pc, Word operand, Word base, Word length) const;
    /** From the register that the operand names. */
    Derived narrow(Word operand, Word base, Word length) const;
    /** Whether it allows anything, and has not been revoked. */
    bool live(const Capability &capability) const;

  private:
    std::optional<Capability> covering(Tag tag, Word address, Word size,
                                       Right needed) const;
    Verdict decide(Tag from, Tag to, Word address, Word size, Right needed,
                   Cause cause) const;

    const Hart &hart;
    const EngineRegisters &regs;
    const Apl &apl;
};

/** Count a verdict that is acted on. */
inline const std::optional<Exception> &
noted(Hart &hart, const Verdict &verdict)
{
    hart.counters[Counter::AplHits] += verdict.aplHit;
    return verdict.denial;
}

/**
 * The instruction at `pc` has retired, and `next` lies on another page. If
 * control may not go there, or not yet, this returns false, and `arrive` must
 * decide before `next` runs.
 */
bool leavePage(Hart &hart, Word pc, Word next);
/** For the instruction at Reg::Arriving. */
std::optional<Exception> arrive(Hart &hart);

/**
 * An instruction may not lie partly in a page of other attributes. Nor may a
 * system call end at one, since the kernel's return is not checked.
 */
bool straddles(const Hart &hart, Word pc, Word length, bool syscall);

/** Take an APL cache miss, if there is a handler for it. */
bool enterMissHandler(Hart &hart, const Exception &exception, Word &pc,
                      Word &stack_pointer);
/** For an exception that goes to the kernel. */
void countFault(Hart &hart, Cause cause);

} // namespace xpc

#endif // XPC_ENGINE_CODOMS_RULES_HH
