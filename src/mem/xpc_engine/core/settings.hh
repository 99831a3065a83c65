#ifndef XPC_ENGINE_CORE_SETTINGS_HH
#define XPC_ENGINE_CORE_SETTINGS_HH

#include <map>
#include <string>
#include <utility>

#include "mem/xpc_engine/core/types.hh"

namespace xpc
{

/**
 * Parameter values by name; the paths "events", "timeline", "traces" and
 * "symbols"; the layout's "seed", which is 0 for none; Sampler's "timing"; and
 * "python", a shell's command that runs one of our modules. They arrive
 * complete and checked from Python, so there are no defaults here: asking for
 * a name that is missing throws std::out_of_range.
 */
class Settings
{
  public:
    using Values = std::map<std::string, std::string>;

    explicit Settings(Values values) : values(std::move(values)) {}

    const std::string &text(const std::string &name) const;
    Word number(const std::string &name) const;
    bool flag(const std::string &name) const { return number(name) != 0; }

  private:
    Values values;
};

} // namespace xpc

#endif // XPC_ENGINE_CORE_SETTINGS_HH
