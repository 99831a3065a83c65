#ifndef XPC_ENGINE_CONFIG_HH
#define XPC_ENGINE_CONFIG_HH

#include "mem/xpc_engine/abi.h"
#include "mem/xpc_engine/types.hh"

namespace xpc
{

/** The choices that shape the hardware. */
struct Config
{
    Word entries = 0;
    Word linkDepth = 0;
    Word engineCacheEntries = 0;
    Word aplEntries = 0;
    Word eptpSlots = 0;
    Word clockHz = 0;
    bool nonblockingLinkStack = false;
    bool radixCapabilities = false;

    /** The levels of pointers above a capability table's bits. */
    unsigned capabilityLevels() const
    {
        if (!radixCapabilities)
            return 0;
        unsigned levels = 1;
        while ((entries - 1) >> radixShift(levels))
            ++levels;
        return levels;
    }

    /** The lowest bit of an id that indexes a node; level 0 is the last. */
    static constexpr unsigned radixShift(unsigned level)
    {
        return XPC_RADIX_LEAF_SHIFT + level * XPC_RADIX_NODE_SHIFT;
    }
};

} // namespace xpc

#endif // XPC_ENGINE_CONFIG_HH
