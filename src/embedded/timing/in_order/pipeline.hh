#ifndef XPC_EMBEDDED_TIMING_IN_ORDER_PIPELINE_HH
#define XPC_EMBEDDED_TIMING_IN_ORDER_PIPELINE_HH

#include "embedded/timing/in_order/front_end.hh"
#include "embedded/timing/in_order/functional_unit.hh"
#include "embedded/timing/in_order/load_store_queue.hh"

namespace xpc
{

/** An in-order pipeline, after gem5's Minor. It works out when each micro-op
 * is fetched, issues and commits. The calls are as CoreTiming's. */
class Pipeline
{
  public:
    Pipeline(const InOrderShape &shape, Informant &informant,
             const MemoryPort &port);

    Cycle now() const { return lastCommit; }

    void run(const Slice &slice);
    void redirect() { front.redirect(now()); }
    void holdFetch(Cycle until) { front.hold(until); }
    void idleUntil(Cycle time);

    /** The packing's base is now(), as it is or is to be. */
    void transfer(Packing &packing);

    // For playSlice.
    void fetch(const Placed &inst)
    {
        front.fetch(inst.pc, inst.physical, inst.op->length);
    }
    void time(const Placed &inst, const MicroOp &op);
    /** Minor predicts no branch of microcode. */
    void loop(const Placed &inst, bool again);

  private:
    struct Score
    {
        /** When the scoreboard expects the value, when it commits, and the
         * first cycle with a commit to spare after that. */
        Cycle due = 0, committed = 0, free = 0;
        Word unit = 0;
    };

    void branch(const Placed &inst);
    void transferScores(Packing &packing, Cycle floor);

    const InOrderShape shape;
    Informant &informant;
    FrontEnd front;
    LoadStoreQueue queue;

    /** Unless the core is scalar, the next may come in the same cycle as the
     * last. */
    Cycle lastIssue = 0, nextIssue = 0, lastCommit = 0, nextCommit = 0;
    Cycle accessCommit = 0;
    /** What the division in hand adds to its commit. */
    Cycle extra = 0;
    std::array<FunctionalUnit, NumFus> units{};
    std::array<Score, slot::Count> scores{};
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_IN_ORDER_PIPELINE_HH
