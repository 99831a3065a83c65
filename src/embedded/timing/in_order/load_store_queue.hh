#ifndef XPC_EMBEDDED_TIMING_IN_ORDER_LOAD_STORE_QUEUE_HH
#define XPC_EMBEDDED_TIMING_IN_ORDER_LOAD_STORE_QUEUE_HH

#include "embedded/timing/in_order/packing.hh"
#include "embedded/timing/in_order/surroundings.hh"

namespace xpc
{

/**
 * Minor's queues: one request, two transfers, and a store buffer, with at most
 * two accesses in the memory system. Call `enter`, then `transfer`, then
 * `committed`.
 */
class LoadStoreQueue
{
  public:
    explicit LoadStoreQueue(Informant &informant) : informant(informant) {}

    /** Returns when it takes the request. */
    Cycle enter(Cycle earliest) const;
    /** Returns when the micro-op can commit. `oldest` is when all before it
     * have. An access that was not made takes only its places. */
    Cycle transfer(const Placed &inst, const MicroOp &op, Cycle time,
                   Cycle oldest);
    /** `oldest` is when it was first both queued and the oldest micro-op. */
    void committed(const MicroOp &op, Cycle oldest, Cycle time);

    /** No later access starts until the stores before it are done. */
    void barrier(Cycle committed)
    {
        barrierDone = std::max(committed + 1, drained);
    }

    /** Nothing will issue before `floor`. */
    void transfer(Packing &packing, Cycle floor);

  private:
    struct Transfer
    {
        Cycle oldest, commit;
    };

    /** With the youngest of the stores that are still in the buffer. */
    Overlap overlap(Cycle time);
    Cycle send(bool store, Cycle time, Cycle &sent);

    Informant &informant;
    Cycle requestLeft = 0, storeCommit = 0, storeSent = 0, drained = 0,
          barrierDone = 0;
    /** Of the last two accesses, the older first. */
    std::array<Transfer, 2> transfers{};
    std::array<Cycle, 2> inMemory{};
    /** When each store is done, the youngest first. */
    std::array<Cycle, InOrderShape::StoreBuffer> buffer{};

    // Of the access in hand.
    Word pc = 0;
    bool crossesLines = false, buffering = false;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_IN_ORDER_LOAD_STORE_QUEUE_HH
