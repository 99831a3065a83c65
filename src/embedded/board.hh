#ifndef XPC_EMBEDDED_BOARD_HH
#define XPC_EMBEDDED_BOARD_HH

#include "embedded/isa/decoder.hh"
#include "embedded/passages.hh"
#include "embedded/physical_memory.hh"
#include "embedded/timing/core_description.hh"
#include "embedded/timing/memory_system.hh"
#include "sim/xpc/simulation.hh"

namespace xpc
{

/** What all cores share. */
struct Board
{
    Simulation &sim;
    PhysicalMemory &memory;
    MemorySystem &caches;
    Decoder &decoder;
    Passages &passages;
    const CoreDescription &description;
    Word maxInstructions;
};

} // namespace xpc

#endif // XPC_EMBEDDED_BOARD_HH
