#ifndef XPC_SIM_MEASURE_CALL_TREE_HH
#define XPC_SIM_MEASURE_CALL_TREE_HH

#include <deque>

#include "mem/xpc_engine/core/hart.hh"
#include "sim/xpc/kernel/simulator.hh"
#include "sim/xpc/measure/event_log.hh"
#include "sim/xpc/measure/functions.hh"
#include "sim/xpc/measure/prices.hh"
#include "sim/xpc/measure/sheet.hh"

namespace xpc
{

/**
 * Follows each thread from function to function, by its retired PCs alone, for
 * a profile and for the latencies of the client's calls.
 *
 * To reach a function's first instruction is to call it, and to reach any
 * other is to return to it. A function is on a stack at most once, so
 * recursion is folded.
 */
class CallTree
{
  public:
    /** What it finds goes to `sheet`. */
    CallTree(const Functions &functions, Simulator &simulator,
             const std::vector<Hart> &harts, const std::deque<Bill> &bills,
             Sheet &sheet);

    /** `counters` are the simulator's own, which all cores share. */
    void beginJob(const std::map<std::string, Word> &counters);

    /** A member that is left out is the same as before. */
    void retire(CoreId core, std::optional<Member> member, Word pc, Cycle now);
    /** One has retired that is to be reported late. The misses from now on are
     * the next one's. */
    void anticipate(CoreId core)
    {
        if (functions.profile)
            cores[core].anticipated = takeMisses(core);
    }
    /** The time up to now is the current function's. Call it before the sheet
     * is emptied. */
    void settle(CoreId core, Cycle now);
    /** What the shared counters have gained since the last claim is this
     * core's. */
    void claimMisses(CoreId core);

    /** With the cycles of one core, and all the rest. */
    Event describe(const Sheet &whole, CoreId core) const;

    const bool enabled;

  private:
    using Function = Functions::Function;
    /** A process, and a thread pointer. */
    using Thread = std::pair<Member, Word>;
    static constexpr Word NoNode = ~Word{0};

    struct Node
    {
        Member member;
        Word function, parent;
    };

    struct Frame
    {
        Word function, node;
        /** Where the function was last left, or 0 if that is not known. */
        Word leftAt = 0;
    };
    using Stack = std::vector<Frame>;

    struct OpenCall
    {
        Cycle since;
        /** It ends on a return to any of these, since a caller may have jumped
         * to it. */
        Stack callers;
    };

    struct CoreState
    {
        Thread thread;
        Function function;
        Stack stack;
        /** The thread pointer that each process last had here. */
        std::map<Member, Word> lastThreads;
        Word pc = 0;
        Cycle time = 0, assumed = 0;
        /** Misses that the next instruction is to have, and the Hart's counts
         * so far. */
        Misses waiting{};
        std::array<Word, 2> walks{};
        std::optional<Misses> anticipated;
        /** The current function's, on the sheet. */
        Costs *costs = nullptr;
    };

    void enter(CoreId core, Member member, Word pc, Cycle now);
    void timeCall(const CoreState &state, const Function &next, Word pc,
                  Cycle now);
    void move(CoreState &state, const Function &next, Word pc);
    Word childOf(Word parent, Member member, Word function);
    Misses takeMisses(CoreId core);
    Costs &charge(CoreId core, Cycle now, const Misses &misses);

    const Functions &functions;
    Simulator &simulator;
    const std::vector<Hart> &harts;
    const std::deque<Bill> &bills;
    Sheet &sheet;

    std::vector<CoreState> cores;
    std::vector<Node> nodes;
    std::map<std::array<Word, 3>, Word> children;
    /** By process and function. */
    std::map<std::pair<Member, Word>, Word> lastNodes;
    std::map<Thread, Stack> parked;
    std::map<Thread, OpenCall> open;
    /** Each shared counter of MissNames, and how much of it is claimed. */
    std::array<std::pair<const Word *, Word>, MissNames.size() - 2> shared{};
};

} // namespace xpc

#endif // XPC_SIM_MEASURE_CALL_TREE_HH
