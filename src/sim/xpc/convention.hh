#ifndef XPC_SIM_CONVENTION_HH
#define XPC_SIM_CONVENTION_HH

#include "mem/xpc_engine/registers.hh"

namespace xpc
{

using Arguments = std::array<Word, 6>;

/** Which registers carry what, in the numbering of gprNumber(). */
struct Convention
{
    unsigned gprs;
    unsigned stackPointer;
    unsigned syscallNumber;
    std::array<unsigned, 6> syscallArguments;
    std::array<unsigned, 6> functionArguments;
    unsigned result;
    /** Where a caller finds how its xcall ended. */
    unsigned callStatus;
    unsigned syscallBytes;
};

inline const Convention &
conventionOf(Isa isa)
{
    static constexpr Convention arm{
        32, ArmStackPointer, 8, {0, 1, 2, 3, 4, 5}, {0, 1, 2, 3, 4, 5}, 0, 1,
        4};
    static constexpr Convention x86{
        16, 4, 0, {7, 6, 2, 10, 8, 9}, {7, 6, 2, 1, 8, 9}, 0, 2, 2};
    return isa == Isa::Arm ? arm : x86;
}

/** gem5's clocks start here, in seconds, and so do the embedded engine's. */
constexpr Word EpochSeconds = 1000000000;

} // namespace xpc

#endif // XPC_SIM_CONVENTION_HH
