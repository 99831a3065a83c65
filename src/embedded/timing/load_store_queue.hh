#ifndef XPC_EMBEDDED_TIMING_LOAD_STORE_QUEUE_HH
#define XPC_EMBEDDED_TIMING_LOAD_STORE_QUEUE_HH

#include "embedded/timing/core_description.hh"
#include "embedded/timing/memory_port.hh"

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
    explicit LoadStoreQueue(MemoryPort &port)
        : port(port), lineBytes(port.lineBytes())
    {}

    /** Returns when it takes the request. */
    Cycle enter(Cycle earliest) const
    {
        Cycle time = std::max({earliest, requestLeft, barrierDone});
        // Minor starts no access while the oldest micro-op is waiting for one.
        for (const Transfer &older : transfers) {
            if (time > older.oldest)
                time = std::max(time, older.commit);
        }
        return time;
    }

    /** Returns when the micro-op can commit. `oldest` is when all before it
     * have. */
    Cycle transfer(const MicroOp &op, const DataAccess *access, Cycle time,
                   Cycle oldest)
    {
        const bool store = op.work == Work::Store;
        if (access && access->paged)
            time = port.translate(access->virt, access->phys,
                                  store ? Access::Store : Access::Load,
                                  time + access->delay);
        time = after(time, transfers[0].commit);
        if (!store)
            time = after(time, storeCommit);
        requestLeft = time;
        if (!access)
            return time;

        const Word address = raw(access->phys) + op.offset;
        if (op.order != MicroOp::Order::Buffered)
            return ordered(op, address, after(time, oldest));
        if (store) {
            buffering = {address, address + op.size};
            return std::max(time, buffer[oldestStore].done);
        }
        if (const Buffered *older =
                time < drained ? overlap(address, op.size, time) : nullptr) {
            if (address >= older->begin && address + op.size <= older->end)
                return time;
            time = older->done;
        }
        return send(address, op.size, false, time, requestLeft);
    }

    /** `oldest` is when it was first both queued and the oldest micro-op. */
    void committed(const MicroOp &op, Cycle oldest, Cycle time)
    {
        transfers = {transfers[1], {oldest, time}};
        if (op.work == Work::Store)
            storeCommit = time;
        if (buffering.end == 0)
            return;
        buffering.done = send(buffering.begin, op.size, true,
                              std::max(time + 1, storeSent), storeSent);
        drained = std::max(drained, buffering.done);
        buffer[oldestStore] = buffering;
        buffering.end = 0;
        oldestStore = oldestStore + 1 == buffer.size() ? 0 : oldestStore + 1;
    }

    /** No later access starts until the stores before it are done. */
    void barrier(Cycle committed)
    {
        barrierDone = std::max(committed + 1, drained);
    }

  private:
    struct Transfer
    {
        Cycle oldest, commit;
    };
    struct Buffered
    {
        Word begin = 0, end = 0;
        Cycle done = 0;
    };

    /** The queues step before the commits of a cycle, so one that had to wait
     * moves a cycle later. */
    static Cycle after(Cycle time, Cycle commit)
    {
        return commit > time ? commit + 1 : time;
    }

    const Buffered *overlap(Word address, Word size, Cycle time) const
    {
        for (Word age = 0, at = oldestStore; age < buffer.size(); ++age) {
            at = (at ? at : buffer.size()) - 1;
            const Buffered &store = buffer[at];
            if (store.done > time && address < store.end &&
                store.begin < address + size)
                return &store;
        }
        return nullptr;
    }

    [[gnu::noinline]] Cycle ordered(const MicroOp &op, Word address,
                                    Cycle time)
    {
        if (op.order == MicroOp::Order::OldestAndDrained)
            time = std::max(time, drained);
        else if (const Buffered *older = overlap(address, op.size, time))
            time = older->done;
        return send(address, op.size, op.work == Work::Store, time,
                    requestLeft);
    }

    Cycle send(Word address, Word size, bool store, Cycle time, Cycle &sent)
    {
        const Cycle done = sendToLine(address, store, time, sent);
        const Word rest = (address + size - 1) & -lineBytes;
        return __builtin_expect(rest > address, 0)
                   ? std::max(done, sendToLine(rest, store, sent + 1, sent))
                   : done;
    }

    Cycle sendToLine(Word address, bool store, Cycle time, Cycle &sent)
    {
        Cycle &place = inMemory[inMemory[1] < inMemory[0]];
        sent = std::max(time, place);
        return place = port.access(PhysAddr{address}, store, sent);
    }

    MemoryPort &port;
    const Word lineBytes;
    Cycle requestLeft = 0, storeCommit = 0, storeSent = 0, drained = 0,
          barrierDone = 0;
    /** Of the last two accesses, the older first. */
    std::array<Transfer, 2> transfers{};
    std::array<Cycle, 2> inMemory{};
    std::array<Buffered, CoreDescription::StoreBuffer> buffer{};
    Word oldestStore = 0;
    Buffered buffering;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_LOAD_STORE_QUEUE_HH
