#ifndef XPC_ENGINE_HART_HH
#define XPC_ENGINE_HART_HH

#include "mem/xpc_engine/config.hh"
#include "mem/xpc_engine/counters.hh"
#include "mem/xpc_engine/engine_cache.hh"
#include "mem/xpc_engine/registers.hh"

namespace xpc
{

/** What the engine adds to one hardware thread. */
struct Hart
{
    explicit Hart(const Config &config) : cache(config.engineCacheEntries) {}

    EngineRegisters regs;
    EngineCache cache;
    Counters counters;
};

} // namespace xpc

#endif // XPC_ENGINE_HART_HH
