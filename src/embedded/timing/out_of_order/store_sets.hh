#ifndef XPC_EMBEDDED_TIMING_OUT_OF_ORDER_STORE_SETS_HH
#define XPC_EMBEDDED_TIMING_OUT_OF_ORDER_STORE_SETS_HH

#include <algorithm>
#include <array>

#include "mem/xpc_engine/core/types.hh"

namespace xpc
{

/** Chrysos and Emer's predictor, with gem5's figures. A load that has once
 * overtaken a store to its address joins that store's set. From then on, each
 * member waits for the set's latest store. */
class StoreSets
{
  public:
    /** When the store that an access must wait for has issued. */
    Cycle awaited(Word pc)
    {
        if (++accesses % ClearingPeriod == 0)
            sets = {};
        return issued[sets[indexOf(pc)]];
    }

    void storeIssued(Word pc, Cycle time)
    {
        if (const unsigned set = sets[indexOf(pc)])
            issued[set] = time;
    }

    void join(Word load_pc, Word store_pc)
    {
        std::uint16_t &load = sets[indexOf(load_pc)],
                      &store = sets[indexOf(store_pc)];
        const std::uint16_t set =
            load && store ? std::min(load, store) : std::max(load, store);
        load = store = set ? set : 1 + (load_pc ^ load_pc >> 10) % Size;
    }

  private:
    static constexpr Word Size = 1024, ClearingPeriod = 250'000;

    static Word indexOf(Word pc) { return (pc >> 2) % Size; }

    /** 0 for none. */
    std::array<std::uint16_t, Size> sets{};
    std::array<Cycle, 1 + Size> issued{};
    Word accesses = 0;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_OUT_OF_ORDER_STORE_SETS_HH
