#ifndef XPC_ENGINE_HART_HH
#define XPC_ENGINE_HART_HH

#include "mem/xpc_engine/codoms/apl_cache.hh"
#include "mem/xpc_engine/codoms/shared.hh"
#include "mem/xpc_engine/config.hh"
#include "mem/xpc_engine/counters.hh"
#include "mem/xpc_engine/engine_cache.hh"
#include "mem/xpc_engine/registers.hh"

namespace xpc
{

/** What the engine adds to one hardware thread. */
struct Hart
{
    Hart(const Config &config, SharedDomains &shared)
        : cache(config.engineCacheEntries), apl(config.aplEntries),
          shared(&shared)
    {}

    bool hasDomains() const { return regs[Reg::Space] != 0; }
    Attributes attributesAt(Word address) const
    {
        return memo.at(shared->pages, regs[Reg::Space], address);
    }
    Tag tagAt(Word address) const { return attributesAt(address).tag(); }

    EngineRegisters regs;
    EngineCache cache;
    AplCache apl;
    SharedDomains *shared;
    Counters counters;

  private:
    mutable AttributeMemo memo;
};

} // namespace xpc

#endif // XPC_ENGINE_HART_HH
