#ifndef XPC_EMBEDDED_TIMING_PIPELINE_HH
#define XPC_EMBEDDED_TIMING_PIPELINE_HH

#include "embedded/timing/branch_predictor.hh"
#include "embedded/timing/front_end.hh"
#include "embedded/timing/functional_unit.hh"
#include "embedded/timing/load_store_queue.hh"

namespace xpc
{

/**
 * The timing of one in-order core, after gem5's Minor. It is given the
 * instructions that retire, in order, and works out when each micro-op is
 * fetched, issues and commits. A mispredicted path only fetches.
 */
class Pipeline
{
  public:
    Pipeline(const CoreDescription &description, const MemoryPort &memory,
             Word &mispredictions);

    /** When the latest micro-op committed. */
    Cycle now() const { return lastCommit; }

    /** Begin an instruction. Its micro-ops follow. */
    void fetch(Word address, PhysAddr physical, unsigned length)
    {
        port.pc = address;
        front.fetch(address, physical, length);
    }

    /** An access with no address is predicated off, and takes only its places.
     */
    void run(const MicroOp &op, const DataAccess *access = nullptr,
             Cycle extra = 0);

    /** A whole native instruction that has no loop. */
    void execute(Word address, PhysAddr physical, const Op &op, Word next_pc,
                 const Accesses &accesses);
    /** One with a loop, which runs so many times. If `resumed`, what comes
     * before that has been timed. */
    void iterate(Word address, PhysAddr physical, const Op &op,
                 const Accesses &accesses, unsigned rounds, bool resumed);

    /** The instruction being run is a branch, which went to `next_pc`. */
    void branch(Branch kind, bool indirect, unsigned length, Word next_pc);

    /** Fetch again, once the latest micro-op has committed. */
    void redirect() { front.redirect(now()); }

    void holdFetch(Cycle until) { front.hold(until); }

    /** The core has done nothing until this time. */
    void idleUntil(Cycle time);

    const Flush flush;

  private:
    struct Score
    {
        /** When the scoreboard expects the value, when it commits, and the
         * first cycle with a commit to spare after that. */
        Cycle due = 0, committed = 0, free = 0;
        Word unit = 0;
    };

    /** A Timing of the description's, worked out for quick use. */
    struct Rule
    {
        /** By the unit that makes a source. */
        std::array<Cycle, NumFus> early;
        FunctionalUnit *unit;
        Word unitNumber;
        Cycle latency, occupancy, extraCommit, due;
    };

    template <bool Memory>
    void time(const MicroOp &op, const DataAccess *access, Cycle extra);
    void runRange(const MicroOp *op, const MicroOp *end,
                  const Accesses &accesses);

    const bool predictsBranches, scalar;
    MemoryPort port;
    FrontEnd front;
    LoadStoreQueue queue;
    BranchPredictor predictor;
    Word &mispredictions;

    /** Unless the core is scalar, the next may come in the same cycle as the
     * last. */
    Cycle lastIssue = 0, nextIssue = 0, lastCommit = 0, nextCommit = 0;
    Cycle accessCommit = 0;
    std::array<FunctionalUnit, NumFus> units{};
    std::array<Rule, NumWorks> rules{};
    std::array<Score, slot::Count> scores{};
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_PIPELINE_HH
