#ifndef XPC_SIM_TRACE_HH
#define XPC_SIM_TRACE_HH

#include <string>
#include <unordered_map>
#include <vector>

#include "sim/xpc/archive.hh"
#include "sim/xpc/prices.hh"

namespace xpc
{

/** A micro-op with the cost and the dependences of a recorded one. */
struct TraceOp
{
    enum class Kind : std::uint8_t
    {
        Nop,
        Alu,
        Multiply,
        Divide,
        Float,
        FloatMultiply,
        FloatMultiplyAdd,
        FloatDivide,
        Load,
        Store,
        Barrier,
        FullBarrier,
        SystemRead,
        SystemWrite,
        Serializing,
        ThreadPointerRead,
        ThreadPointerWrite,
    };

    /** Registers: the general ones from 0, and then these. */
    static constexpr unsigned Vector = 32, Flags = 64, Temporary = 65;

    Kind kind = Kind::Nop;
    /** For a load or a store: its size, and which of a step's addresses. */
    std::uint16_t bytes = 0, access = 0;
    std::vector<std::uint8_t> reads, writes;

    bool accessesMemory() const
    {
        return kind == Kind::Load || kind == Kind::Store;
    }
    void transfer(Archive &a) { a(kind, bytes, access, reads, writes); }
};

/** What stays the same each time that the instruction at one address runs. */
struct TraceInst
{
    enum class Flow : std::uint8_t
    {
        None,
        Jump,
        Conditional,
        Call,
        Return
    };

    Word pc = 0;
    /** Where it was last seen to jump, and what it last accessed. */
    Word target = 0;
    std::vector<Word> addresses;
    std::uint8_t length = 0;
    Flow flow = Flow::None;
    bool indirect = false;
    Priced event = Priced::Nothing;
    std::vector<TraceOp> ops;

    void transfer(Archive &a)
    {
        a(pc, target, addresses, length, flow, indirect, event, ops);
    }
};

/** One recorded path. Its last instruction is always a serializing one. */
struct Trace
{
    struct Step
    {
        std::uint32_t inst, phase;
        Word firstAddress;
    };

    std::vector<std::string> phases;
    std::vector<Step> steps;
    std::vector<Word> addresses;

    void transfer(Archive &a) { a(phases, steps, addresses); }
};

/**
 * The traces of a run, as xpc/traces/image.py has checked them, moved them
 * into the trace window and split them into micro-ops.
 */
class TraceImage
{
  public:
    /** With an empty path there are none. */
    explicit TraceImage(const std::string &path);

    const TraceInst *at(Word pc) const;

    /** Every page that an instruction lies on or touches. */
    std::vector<Word> pages;
    std::vector<TraceInst> insts;
    std::vector<Trace> traces;

  private:
    std::unordered_map<Word, const TraceInst *> byAddress;
};

} // namespace xpc

#endif // XPC_SIM_TRACE_HH
