#ifndef XPC_EMBEDDED_TIMING_CORE_HABITS_HH
#define XPC_EMBEDDED_TIMING_CORE_HABITS_HH

#include "mem/xpc_engine/core/types.hh"

namespace xpc
{

/** What gem5's cores do in another way for each ISA. */
struct CoreHabits
{
    /** The low bits of an address that the predictor leaves out. */
    unsigned addressShift;
    bool threadPointerFlushes;
    /** It makes its constants by micro-ops, and divides in steps of a cycle.
     */
    bool hasMicrocode;
    /** A store goes to the cache only once the one before it is done. */
    bool ordersStores;
};

} // namespace xpc

#endif // XPC_EMBEDDED_TIMING_CORE_HABITS_HH
