#ifndef XPC_EMBEDDED_TIMING_SLICE_HH
#define XPC_EMBEDDED_TIMING_SLICE_HH

#include "embedded/timing/op.hh"

namespace xpc
{

/** An instruction at its address. Those of a passage, which run one after
 * another unless one faults, lie side by side. */
struct Placed
{
    Word pc;
    PhysAddr physical;
    const Op *op;
    /** No other has ever had it. */
    Word serial;
    /** Where its own begin among the passage's Accesses. */
    std::uint16_t firstAccess;
    /** The instructions after it in its passage. */
    std::uint8_t following;
};

/** What the instructions of a slice have accessed. */
class Accesses
{
  public:
    void reserve(std::size_t count)
    {
        if (count > entries.size())
            entries.resize(count);
    }
    /** Only the first at each index is kept. */
    void note(unsigned index, const DataAccess &access)
    {
        if (entries[index].stamp != stamp)
            entries[index] = {access, stamp};
    }
    /** Null if it was not made. */
    const DataAccess *find(unsigned index) const
    {
        return entries[index].stamp == stamp ? &entries[index].access
                                             : nullptr;
    }
    void clear() { ++stamp; }

  private:
    struct Entry
    {
        DataAccess access;
        Word stamp;
    };

    std::vector<Entry> entries;
    Word stamp = 1;
};

/** Instructions of one passage that have run, and are timed together. */
struct Slice
{
    const Placed *first, *last;
    /** Where the last has sent control. */
    Word next;
    /** Of an instruction with a loop, which is alone. For a division with
     * none, the cycles that its quotient adds. */
    std::uint8_t rounds = 0;
    /** What comes before the loop has been timed. */
    bool resumed = false;
    /** What follows is fetched again, whatever the last instruction is. */
    bool flushes = false;
};

/** Put a slice's micro-ops through a model, with the rounds of any loop. */
template <typename Model>
void
playSlice(Model &model, const Slice &slice)
{
    for (const Placed *inst = slice.first; inst <= slice.last; ++inst) {
        const Op &op = *inst->op;
        const auto each = [&](std::size_t from, std::size_t to) {
            const MicroOp *end = op.microOps.data() + to;
            for (const MicroOp *at = op.microOps.data() + from; at != end;
                 ++at)
                model.time(*inst, *at);
        };
        if (!slice.resumed)
            model.fetch(*inst);
        if (__builtin_expect(op.loopEnd == 0, 1)) {
            each(0, op.microOps.size());
            continue;
        }
        each(0, slice.resumed ? 0 : op.loopBegin);
        for (unsigned round = 0; round < slice.rounds; ++round) {
            if (slice.resumed || round > 0)
                model.loop(*inst, true);
            each(op.loopBegin, op.loopEnd);
        }
        if (slice.next != inst->pc)
            model.loop(*inst, false);
        each(op.loopEnd, op.microOps.size());
    }
}

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_SLICE_HH
