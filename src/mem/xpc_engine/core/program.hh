#ifndef XPC_ENGINE_CORE_PROGRAM_HH
#define XPC_ENGINE_CORE_PROGRAM_HH

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "mem/xpc_engine/core/expr.hh"
#include "mem/xpc_engine/core/faults.hh"
#include "mem/xpc_engine/core/parts.hh"

namespace xpc
{

/** The most words that one micro-op moves to or from memory. */
constexpr unsigned MaxAccessWords = 4;
using Words = std::array<Word, MaxAccessWords>;

/** One micro-op before the commit. */
struct Step
{
    enum class Kind : std::uint8_t
    {
        Check,
        Load,
        Store,
        Exchange
    };

    Kind kind = Kind::Check;
    std::string name;
    /** Where this is 0, the step makes no access and raises no fault. */
    Expr enabled = 1;
    /** An address, or what a check requires. */
    Expr subject;
    /** The words to write, or what a disabled load gives instead. */
    std::vector<Expr> data;
    /** The words read become these values of the frame. */
    unsigned firstValue = 0;
    unsigned numValues = 0;
    CauseId cause = Cause::Illegal;
    /** What a check reports, if not the instruction's operand. */
    std::optional<Expr> detail;
    /** The address is virtual. Otherwise it is physical. */
    bool paged = false;
    /** The commit waits until this store has reached the cache. */
    bool blocking = false;
    Uses uses;

    bool accessesMemory() const { return kind != Kind::Check; }
    bool writes() const { return kind == Kind::Store || exchanges(); }
    bool exchanges() const { return kind == Kind::Exchange; }
    unsigned bytes() const { return data.size() * sizeof(Word); }
    Words evaluateData(const Frame &frame) const;
};

/** What a commit asks of the ISA's own state. */
struct Transfer
{
    Word pc;
    Word threadPointer;
    bool wroteRoot, wroteThreadPointer;
    /** The root is now another. */
    bool switched;
};

/** The last micro-op: the only one that changes a register. */
struct Commit
{
    using Effect = std::function<void(Hart &, const Frame &)>;

    std::vector<std::pair<Gpr, Expr>> results;
    std::vector<std::pair<Register, Expr>> writes;
    /** Registers by number, and their values. A number past the last is no
     * write. */
    std::vector<std::pair<Expr, Expr>> indexedWrites;
    std::vector<Effect> effects;
    Expr pc = nextPc();
    Expr threadPointer = xpc::threadPointer();
    /** Whether later instructions must be fetched and translated again. */
    bool redirects = false;
    /** Whether it writes a renamed register. */
    bool renames = false;
    /** It returns from an exception, so no unit checks where to. */
    bool resumes = false;
    /** What `results` read. They are computed in the pipeline. */
    Uses resultUses;
    /** What the rest reads, which is applied only as the commit retires. */
    Uses retireUses;

    /** Whether it writes a register that is not renamed. */
    bool changesState() const;
    /** The engine's registers, as they will be. */
    EngineRegisters next(const Frame &frame) const;
    /** Apply all but `results`. Every expression sees the state before. */
    Transfer apply(Hart &hart, const Frame &frame) const;
};

/** An instruction's meaning, free of any ISA and any simulator. */
struct Program
{
    std::string mnemonic;
    unsigned bytes = XPC_INSTRUCTION_BYTES;
    PartId part = Part::Instruction;
    /** See Builder::price and Builder::priceRoot. */
    std::optional<Cycle> price;
    bool paysForRoot = true;
    std::optional<CounterId> rootCycles;
    std::vector<Step> steps;
    Commit commit;

    bool hasOperand() const;
    /** What a check that has failed raises. */
    Exception exceptionOf(const Step &step, const Frame &frame) const;
    bool blocks() const;
    /**
     * On a core that is out of order, the micro-op that must wait for all
     * older stores: a step's number, or one more for the commit. They must
     * drain before translation changes, or they would be forwarded to loads of
     * the same virtual address in another space. Unless the instruction
     * blocks, its own stores may stay in flight. An exchange drains them by
     * itself.
     */
    std::optional<std::size_t> storeFence() const;

    /**
     * Give one of `available` temporaries to each value that a later
     * micro-op depends on. A value that is only needed at retirement gets
     * none. Throws std::logic_error if there are too few.
     */
    using Temporaries = std::array<std::optional<unsigned>, MaxValues>;
    Temporaries allocateTemporaries(unsigned available) const;
};

} // namespace xpc

#endif // XPC_ENGINE_CORE_PROGRAM_HH
