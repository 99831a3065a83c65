#ifndef XPC_EMBEDDED_TIMING_IN_ORDER_SHAPE_HH
#define XPC_EMBEDDED_TIMING_IN_ORDER_SHAPE_HH

#include <string>

#include "embedded/timing/micro_op.hh"

namespace xpc
{

/** An in-order core's functional units. It has two ALUs, and one of each
 * other. */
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

/** One of the cores that are made of gem5's Minor. */
struct InOrderShape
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
    /** It issues one micro-op a cycle, and not two. */
    bool scalar = false;

    /** Throws std::invalid_argument for a core that has no model. */
    static InOrderShape of(const std::string &cpu);
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_IN_ORDER_SHAPE_HH
