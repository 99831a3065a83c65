#ifndef XPC_EMBEDDED_TIMING_OUT_OF_ORDER_OUT_OF_ORDER_CORE_HH
#define XPC_EMBEDDED_TIMING_OUT_OF_ORDER_OUT_OF_ORDER_CORE_HH

#include "embedded/timing/core_timing.hh"
#include "embedded/timing/out_of_order/issue_queue.hh"
#include "embedded/timing/out_of_order/recent_stores.hh"
#include "embedded/timing/out_of_order/store_sets.hh"

namespace xpc
{

/**
 * An out-of-order core, after gem5's O3. It takes each micro-op once, in
 * program order, and finds when it is fetched, dispatched, issued and
 * committed from the times of those before it.
 */
class OutOfOrderCore final : public CoreTiming
{
  public:
    OutOfOrderCore(const CoreDescription &description,
                   const OutOfOrderShape &shape, const Wiring &wiring);

    void run(const Slice &slice) override;
    void redirect() override;
    void trap() override;
    void holdFetch(Cycle until) override;
    void idleUntil(Cycle time) override;

    // For playSlice.
    void fetch(const Placed &inst);
    void time(const Placed &inst, const MicroOp &op);
    void loop(const Placed &inst, bool again);

  private:
    static constexpr Word NoLine = Word{1} << 63;

    /** The latest of a series, as far back as a bound. */
    template <typename Item>
    class Recent
    {
      public:
        explicit Recent(Word most)
            : items(Word{2} << (63 - __builtin_clzll(most))),
              mask(items.size() - 1)
        {}

        /** 1 for the latest. */
        const Item &ago(Word age) const { return items[(count - age) & mask]; }
        void add(const Item &item) { items[count++ & mask] = item; }

      private:
        std::vector<Item> items;
        Word mask, count = 0;
    };

    struct Times
    {
        Cycle fetch, dispatch, commit;
    };

    void enterLines(const Placed &inst);
    /** Through the front end, into the queues. Returns when it could issue. */
    Cycle dispatch(const MicroOp &op, Cycle room);
    void commit(const MicroOp &op, Cycle done);
    void load(const Placed &inst, const MicroOp &op);
    void store(const Placed &inst, const MicroOp &op);
    Cycle send(Word begin, Word end, bool store, Cycle start, Word pc);

    void branch(const Placed &inst, Branch kind, bool indirect, Word next);
    /** Until the truth is known, fetch goes on from `target`. */
    void stray(Word target, Cycle known);
    void refetch(Cycle time);

    const OutOfOrderShape shape;
    MemoryPort port;
    const Word lineBytes, bufferBytes;
    /** The micro-ops that fit between fetch and dispatch. */
    const Word frontEntries;
    const Accesses &accesses;
    BranchPredictor predictor;

    /** What the fetch buffer holds. */
    Word line = NoLine;
    PhysAddr frame{};
    /** The same, once a loop has gone round inside it. */
    Word loopLine = NoLine;
    /** When the latest micro-op was fetched, or fetch began again. */
    Cycle fetched = 0;
    /** No micro-op is fetched, or dispatched, before these. */
    Cycle nextFetch = 0, nextDispatch = 0;
    /** When the latest micro-op's result was ready. */
    Cycle resolved = 0;
    Recent<Times> times;
    IssueQueue queue;
    /** When a micro-op that reads each register may issue. */
    std::array<Cycle, slot::Count> registers{};

    /** When each leaves its queue. */
    Recent<Cycle> loads, stores;
    Cycle storeSent = 0, drained = 0, barrierDone = 0;
    RecentStores recent;
    StoreSets sets;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_OUT_OF_ORDER_OUT_OF_ORDER_CORE_HH
