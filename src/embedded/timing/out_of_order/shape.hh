#ifndef XPC_EMBEDDED_TIMING_OUT_OF_ORDER_SHAPE_HH
#define XPC_EMBEDDED_TIMING_OUT_OF_ORDER_SHAPE_HH

#include "embedded/timing/core_habits.hh"
#include "embedded/timing/micro_op.hh"
#include "mem/xpc_engine/core/settings.hh"

namespace xpc
{

/** Kinds of an out-of-order core's functional units. */
enum class Pool : std::uint8_t
{
    Alu,
    Multiply,
    FloatAdd,
    FloatMultiply,
    Vector,
    Load,
    Store
};
constexpr std::size_t NumPools = raw(Pool::Store) + 1;

/** gem5's O3, as configs/xpc/xpc_cores.py shapes it. */
struct OutOfOrderShape
{
    struct Timing
    {
        Pool pool;
        std::uint8_t latency;
        /** If not, it keeps its unit for all that time. */
        bool pipelined = true;
    };

    static constexpr Word FetchQueue = 32, FetchBufferBytes = 64;
    /** From a fault's commit to its flush. */
    static constexpr Cycle TrapCycles = 13;

    Word fetchWidth, width, issueWidth;
    /** From fetch to issue. */
    Cycle frontEnd;
    Word reorderBuffer, issueQueue, loadQueue, storeQueue;
    std::array<std::uint8_t, NumPools> units;
    std::array<Timing, NumWorks> timings;
    CoreHabits habits;

    static OutOfOrderShape of(const Settings &settings,
                              const CoreHabits &habits);
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_OUT_OF_ORDER_SHAPE_HH
