#include "sim/xpc/settings.hh"

#include <stdexcept>

namespace xpc
{

const std::string &
Settings::text(const std::string &name) const
{
    const auto found = values.find(name);
    if (found == values.end())
        throw std::out_of_range("no value for the parameter " + name);
    return found->second;
}

Word
Settings::number(const std::string &name) const
{
    return std::stoull(text(name));
}

Config
Settings::engineConfig() const
{
    Config config;
    config.entries = number("xpc.entries");
    config.linkDepth = number("xpc.link_depth");
    config.engineCacheEntries = number("xpc.engine_cache");
    config.nonblockingLinkStack = flag("xpc.nonblocking_link_stack");
    config.radixCapabilities = text("xpc.cap_table") == "radix";
    config.aplEntries = number("apl.entries");
    config.eptpSlots = number("skybridge.slots");
    config.clockHz = number("clock");
    return config;
}

} // namespace xpc
