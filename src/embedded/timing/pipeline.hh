#ifndef XPC_EMBEDDED_TIMING_PIPELINE_HH
#define XPC_EMBEDDED_TIMING_PIPELINE_HH

#include "embedded/timing/branch_predictor.hh"
#include "embedded/timing/memory_system.hh"
#include "sim/xpc/tlb_model.hh"

namespace xpc
{

/**
 * The timing of one in-order core, after gem5's Minor. It is given the
 * instructions that retire, in order, and works out when each micro-op is
 * fetched, issues and commits. Mispredicted paths cost only their delay.
 */
class Pipeline
{
  public:
    Pipeline(const CoreDescription &description, CoreId core,
             MemorySystem &memory, TlbModel &tlb, Word &mispredictions);

    /** When the latest micro-op committed. */
    Cycle now() const { return commits.last(); }

    /** Begin an instruction. Its micro-ops follow. */
    void fetch(ProcessId process, VirtAddr pc, PhysAddr physical);

    /** All the micro-ops of a native instruction, and its branch. */
    void execute(const Op &op, Word next_pc,
                 const std::vector<DataAccess> &accesses);

    void compute(Unit unit, const SlotList &reads, const SlotList &writes);

    /** A `waits` store commits only once it has reached the cache. */
    void access(const DataAccess &access, const SlotList &reads,
                const SlotList &writes, bool waits = false);

    /** A memory micro-op that is predicated off: it takes only its slots. */
    void skipAccess(const SlotList &reads, const SlotList &writes);

    void drainStores();
    /** The instruction being run is a branch, which went to `next_pc`. */
    void branch(Branch kind, unsigned length, Word next_pc);

    /** Fetch again, once the latest micro-op has committed. */
    void redirect();

    /** The core has done nothing until this time. */
    void idleUntil(Cycle time);

  private:
    /** The times of the latest events of one kind. */
    class History
    {
      public:
        Cycle ago(unsigned events) const
        {
            return times[(count - events) % Size];
        }
        Cycle last() const { return ago(1); }
        Cycle push(Cycle time) { return times[count++ % Size] = time; }

        /** Add an event in order, with at most `width` in a cycle. */
        Cycle pushInOrder(Cycle earliest, unsigned width)
        {
            return push(std::max({earliest, last(), ago(width) + 1}));
        }

      private:
        static constexpr unsigned Size = 32;
        std::array<Cycle, Size> times{};
        unsigned count = 0;
    };

    Cycle issue(const SlotList &reads, Cycle earliest);
    Cycle issueAccess(const SlotList &reads);
    void commit(const SlotList &writes, Cycle usable, Cycle done);
    Cycle translate(VirtAddr address, Access access);

    const CoreDescription description;
    const CoreId core;
    MemorySystem &memory;
    TlbModel &tlb;
    Word &mispredictions;
    BranchPredictor predictor;

    ProcessId process{};
    Word pc = 0;
    /** The line being decoded, and when the fetch of the next may start. */
    Word line = ~Word{0};
    Cycle fetchFree = 0;
    Cycle lineArrival = 0;

    History decodes, issues, commits, accessCommits, storesDone;
    Cycle accessIssue = 0;
    Cycle storeCommit = 0;
    Cycle barrierDone = 0;
    std::array<Cycle, NumUnits> unitFree{};
    /** When a value can be forwarded, and when it has been committed. */
    std::array<Cycle, slot::Count> usableAt{}, committedAt{};
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_PIPELINE_HH
