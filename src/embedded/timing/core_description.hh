#ifndef XPC_EMBEDDED_TIMING_CORE_DESCRIPTION_HH
#define XPC_EMBEDDED_TIMING_CORE_DESCRIPTION_HH

#include <stdexcept>
#include <string>

#include "embedded/timing/op.hh"

namespace xpc
{

/** An in-order core. The figures are those of gem5's model of that name. */
struct CoreDescription
{
    struct UnitTiming
    {
        Cycle latency;
        /** How much sooner than `latency` a result can be forwarded. */
        Cycle forwarding;
        /** Cycles before the unit takes another operation. */
        Cycle occupancy;
    };

    unsigned width;
    /** Micro-ops between issue and commit, and between fetch and issue. */
    unsigned window, frontQueue;
    /** Stages from an instruction's arrival from the cache to its issue. */
    Cycle frontStages;
    unsigned accessesInFlight, storeBuffer;
    /** What the scoreboard assumes of a load, from issue to use. */
    Cycle assumedLoadUse;
    std::array<UnitTiming, NumUnits> units;

    unsigned targetEntries, returnStack, localEntries, globalEntries;
    unsigned instructionShift;
    /** Minor never trains on a macro-op, and every x86 branch is one. */
    bool predictsBranches;

    static CoreDescription of(Isa isa, const std::string &cpu)
    {
        if (isa == Isa::Arm && cpu == "hpi") {
            return {
                2,
                6,
                20,
                3,
                2,
                5,
                2,
                {{{3, 2, 0}, {3, 0, 1}, {12, 0, 12}, {6, 2, 1}, {24, 2, 24}}},
                128,
                8,
                64,
                1024,
                2,
                true};
        }
        if (isa == Isa::X86 && cpu == "minor") {
            return {2,
                    6,
                    20,
                    3,
                    2,
                    5,
                    1,
                    {{{3, 2, 0}, {3, 0, 1}, {9, 0, 9}, {6, 2, 1}, {6, 2, 1}}},
                    4096,
                    16,
                    2048,
                    8192,
                    2,
                    false};
        }
        throw std::invalid_argument("the embedded engine has no model of " +
                                    cpu);
    }
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_CORE_DESCRIPTION_HH
