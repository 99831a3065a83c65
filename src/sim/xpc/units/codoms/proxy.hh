#ifndef XPC_SIM_UNITS_CODOMS_PROXY_HH
#define XPC_SIM_UNITS_CODOMS_PROXY_HH

#include <vector>

#include "sim/xpc/kernel/simulator.hh"
#include "sim/xpc/units/codoms/assembler.hh"
#include "sim/xpc/units/codoms/layout.hh"

namespace xpc::dipc
{

using Descriptor = dipc_descriptor;

/** As struct dipc_proxy, with the model's types. */
struct Proxy
{
    Descriptor target;
    Tag domain;
    ProcessId process;
    bool crossesProcesses;

    Word entry = 0, back = 0, end = 0, retry = 0, fail = 0, unwind = 0;
    Word callerTag = 0;

    bool has(Word properties) const
    {
        return (target.policy & properties) != 0;
    }
    bool splitsStack() const { return has(DIPC_STACK_CONFIDENTIALITY); }
    bool visits() const { return crossesProcesses || splitsStack(); }
};

/** The most that the code of a proxy takes. */
constexpr Word
maxProxyBytes(bool emulated)
{
    return emulated ? DIPC_PROXY_BYTES_MAX : PageBytes;
}

/** Its code, for the address `proxy.entry`. `emulated` adds the accesses of
 * the paper's 7.1, where CODOMs' registers are in memory. */
std::vector<std::uint8_t> generateProxy(Isa isa, Proxy &proxy, bool emulated);

/** Whole pages from `first`: the proxies one after another, and then traps. */
std::vector<std::uint8_t> generateProxies(Isa isa, std::vector<Proxy> &proxies,
                                          Word first, bool emulated);

/** The page that refills the APL cache. `lists` has, by tag, the address of
 * each domain's grants. */
std::vector<std::uint8_t> generateMissHandler(Isa isa, Word origin, Word lists,
                                              Word entries);

} // namespace xpc::dipc

#endif // XPC_SIM_UNITS_CODOMS_PROXY_HH
