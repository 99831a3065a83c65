#ifndef XPC_EMBEDDED_TIMING_CORE_DESCRIPTION_HH
#define XPC_EMBEDDED_TIMING_CORE_DESCRIPTION_HH

#include "embedded/timing/micro_op.hh"
#include "mem/xpc_engine/core/settings.hh"

namespace xpc
{

/** A core's functional units. It has two ALUs, and one of each other. */
enum class Fu : std::uint8_t
{
    Alu,
    SecondAlu,
    Multiply,
    Divide,
    Float,
    Memory
};
constexpr std::size_t NumFus = raw(Fu::Memory) + 1;

/** An in-order core. The figures are those of the model of that name on gem5.
 */
struct CoreDescription
{
    struct Timing
    {
        Fu unit;
        /** Cycles in the unit, and at its end before the commit. */
        std::uint8_t latency, extraCommit;
        /** How long before a source is due it may issue. */
        std::uint8_t early;
        /** A bit for each unit whose results it cannot take early. */
        std::uint8_t notFrom;
        /** What the scoreboard adds for a load. */
        std::uint8_t assumed;
        /** Cycles before the unit takes another. */
        std::uint8_t occupancy;
    };

    // All of them agree on these.
    static constexpr unsigned DecodeBuffer = 3, ExecuteBuffer = 7,
                              StoreBuffer = 5;

    std::array<Timing, NumWorks> timings;
    /** With no global entries, each branch has one counter and no history, and
     * the target buffer serves indirect jumps too. */
    unsigned targetEntries, returnStack, localEntries, globalEntries;
    /** The low bits of an address that the predictor leaves out. */
    unsigned addressShift;
    bool threadPointerFlushes;
    bool predictsBranches;
    /** It issues one micro-op a cycle, and not two. */
    bool scalar = false;

    /** Throws std::invalid_argument for a core that has no model. */
    static CoreDescription of(const Settings &settings);
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_CORE_DESCRIPTION_HH
