#ifndef XPC_EMBEDDED_TIMING_OUT_OF_ORDER_RECENT_STORES_HH
#define XPC_EMBEDDED_TIMING_OUT_OF_ORDER_RECENT_STORES_HH

#include <array>

#include "mem/xpc_engine/core/types.hh"

namespace xpc
{

/** The store queue, by address. O3 compares addresses by granules of 16 bytes
 * to find a load that came too early, and by bytes to forward. */
class RecentStores
{
  public:
    static constexpr Word GranuleBytes = 16, HalfBytes = 8;

    struct Store
    {
        Word begin = 0, end = 0;
        /** When it leaves the queue. */
        Cycle done = 0;
    };

    struct Granule
    {
        Word number = 0;
        /** Of the store that issued last. */
        Cycle issue = 0;
        Word pc = 0;
        /** The youngest that touches each half. */
        std::array<Store, 2> halves{};
    };

    const Granule *find(Word address) const
    {
        const Word number = address / GranuleBytes;
        const Granule &granule = granules[indexOf(number)];
        return granule.number == number ? &granule : nullptr;
    }

    /** The youngest store that has some of these bytes, and is not done. */
    const Store *overlapping(Word begin, Word end, Cycle time) const
    {
        const Store *found = nullptr;
        for (Word at = begin & -HalfBytes; at < end; at += HalfBytes) {
            const Granule *granule = find(at);
            if (!granule)
                continue;
            const Store &store = granule->halves[at / HalfBytes % 2];
            if (store.done > (found ? found->done : time) &&
                begin < store.end && store.begin < end)
                found = &store;
        }
        return found;
    }

    void add(const Store &store, Word pc, Cycle issue)
    {
        for (Word at = store.begin & -HalfBytes; at < store.end;
             at += HalfBytes) {
            const Word number = at / GranuleBytes;
            Granule &granule = granules[indexOf(number)];
            if (granule.number != number || issue > granule.issue) {
                granule.number = number;
                granule.issue = issue;
                granule.pc = pc;
            }
            granule.halves[at / HalfBytes % 2] = store;
        }
    }

  private:
    static constexpr Word Size = 256;

    static Word indexOf(Word number) { return (number ^ number >> 8) % Size; }

    std::array<Granule, Size> granules{};
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_OUT_OF_ORDER_RECENT_STORES_HH
